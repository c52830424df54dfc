// Runs that outlive the window, and threads that work in other folders. The tests share one window.
import fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { workersIn } from "../support/live-runs.ts";
import { call, say } from "../support/model-server.ts";
import { startNtfy } from "../support/ntfy.ts";
import { startWeb, usePhone } from "../support/phone.ts";
import { writeFiles } from "../support/project.ts";
import { until, useEditor } from "../support/vscode.ts";

const KEY = "sk-only-in-the-editor-0123456789";

const editor = useEditor({
  connected: false,
  files: { "notes.txt": "start\n" },
  home: { "first-run-skipped": "" },
});
const openPhone = usePhone();
afterEach(() => editor.model?.forget());
const shown = (text, chat = editor.chat) => chat.locator(".log").getByText(text).last().waitFor();
const click = (name, chat = editor.chat) => chat.getByRole("button", { name, exact: true }).click();
const row = (name) => editor.row("Runs", name);
const read = call("read_file", { path: "notes.txt" });
const append = (word) => call("edit_file", { path: "notes.txt", old_string: "start", new_string: `start ${word}` });

/** Adds a step that waits. Settles when it is requested, with the function that answers. */
function held() {
  let release;
  editor.model.add(() => new Promise((resolve) => (release = resolve)));
  return until("the model's request", () => release);
}

async function useVerb(item, verb) {
  await item.hover();
  await item.getByRole("button", { name: verb }).click();
}

test("a run goes on after a reload and after the window closes, and is reviewed and undone afterwards", async () => {
  const { model, page, project } = editor;
  await (await editor.openChat()).locator("[data-login=endpoint]").click();
  await editor.answer(/base URL/, model.url);
  await editor.answer(/API key/, KEY);
  await shown("Your model is now");

  // The edit that waits is made on top of unsaved text, which a worker must not write.
  await editor.openFile("notes.txt");
  await page.keyboard.type("unsaved");
  await editor.caughtUp();
  model.add(read, append("worker"));
  await editor.ask("Add a word");
  await editor.chat.getByRole("button", { name: "Accept", exact: true }).waitFor();
  await editor.screenshot("background-question");
  expect(await editor.accessibilityViolations()).toEqual([]);
  await click("Keep them running");
  await editor.chat.locator(".keep-running").waitFor({ state: "detached" });

  await editor.reload();
  await editor.openChat();
  await shown("The run moved to the background.");
  await shown(/^Running in .*background/);
  await editor.command("SleepyCode: Focus on Runs View");
  await row(/^Add a word, waiting/).waitFor();
  await editor.screenshot("background-waiting");
  let answer = held();
  await click("Accept");
  const finish = await answer;
  expect(project.read("notes.txt")).toBe("start worker\n");
  expect(model.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain("saved files");
  finish(say("Added."));
  await shown("Added.");
  await editor.command("File: Revert File");

  // The reply that is on its way when the window closes is requested again.
  answer = held();
  await editor.ask("Write a file");
  await answer;
  model.add(say("Finished alone."));
  await editor.closeWindow();
  await until(
    "the worker to finish",
    () =>
      project.events("run-end").at(-1).status === "done" &&
      project.events("assistant").at(-1).text === "Finished alone.",
  );
  expect(JSON.parse((await project.run(["runs", "--json"])).stdout).items).toMatchObject([{ status: "review" }]);

  await editor.reopenWindow();
  await shown("Finished alone.");
  await editor.command("SleepyCode: Focus on Runs View");
  await page.getByText("No run is working or waiting for you.").waitFor();
  await editor.chat.locator(".pending-changes").getByRole("button", { name: /^Undo/ }).first().click();
  await until("the undo", () => project.read("notes.txt") === "start\n");
});

test("a run begun here parks after the window has closed, is announced, approved and steered from a phone, and undone here", async () => {
  const { model, project } = editor;
  const ntfy = await startNtfy();
  const settings = JSON.parse(fs.readFileSync(join(project.home, "settings.json"), "utf8"));
  project.writeHome({ "settings.json": { ...settings, ntfyUrl: ntfy.topicUrl } });
  // The server has no key, so only the run's own worker can continue.
  const phone = await openPhone((await startWeb(project)).address);
  await editor.command("SleepyCode: New Chat");
  await editor.chat.locator(".welcome").waitFor();
  let answer = held();
  await editor.ask("Add a fruit");
  await answer;
  model.add(read, append("plum"));
  await editor.closeWindow();

  const [waiting] = await ntfy.received(1);
  expect(waiting.title).toBe("A SleepyCode run needs your approval");
  expect(JSON.stringify(waiting)).not.toMatch(/fruit|plum|notes|token/);
  await phone.page.goto(waiting.click);
  await phone.sees("start plum");
  answer = held();
  await phone.button("Accept").tap();
  const reply = await answer;
  expect(project.read("notes.txt")).toBe("start plum\n");
  await phone.say("Add a pear too", "Steer now");
  await until("the message", () => project.events("queued").length);
  model.add(append("pear"), say("Both are in."));
  reply(read);
  await phone.sees("start pear plum");
  await phone.check("walk-away");
  expect(model.requests.at(-1).messages.at(-1).content).toContain("Add a pear too");
  await phone.button("Accept").tap();
  await phone.sees("Both are in.");
  expect((await ntfy.received(3)).at(-1).title).toMatch(/finished/);
  await until("the worker to exit", () => !workersIn(project.home).length);
  project.writeHome({ "settings.json": settings });

  await editor.reopenWindow();
  await editor.command("SleepyCode: Focus on Threads View");
  await editor.row("Threads", /^Add a fruit/).click();
  await shown("Both are in.");
  await editor.chat.locator(".changes").getByText("notes.txt").last().click();
  await editor.page.locator(".monaco-diff-editor .view-lines").getByText("pear").first().waitFor();
  await editor.screenshot("walk-away-review");
  await editor.chat.locator(".pending-changes").getByRole("button", { name: /^Undo/ }).first().click();
  await until("the undo", () => project.read("notes.txt") === "start\n");
  await editor.command("View: Close All Editors");
});

test("two threads work in checkouts of their own at once, and a checkout without a message is removed", async () => {
  const { model, page, project } = editor;
  const checkouts = async () => JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;
  const isolate = async () => {
    const before = (await editor.chat.locator(".away").allInnerTexts()).join();
    await page.locator(".part.auxiliarybar").getByRole("button", { name: "New Chat in Isolated Checkout" }).click();
    return until("a new checkout", async () => {
      const name = /thread-\w+/.exec(await editor.chat.locator(".away").innerText())[0];
      return !before.includes(name) && name;
    });
  };
  const start = async (prompt) => {
    const [name, answer] = [await isolate(), held()];
    await editor.ask(prompt);
    return { name, reply: await answer };
  };
  // A message that is sent while the checkout is being made waits for it.
  const early = held();
  await page.locator(".part.auxiliarybar").getByRole("button", { name: "New Chat in Isolated Checkout" }).click();
  await editor.ask("First job");
  const first = { reply: await early, name: (await checkouts())[0].name };
  await editor.chat.locator(".away").getByText(first.name).waitFor();
  await shown("First job");
  expect((await project.run(["worktrees", "merge", first.name])).stderr).toContain("A thread is running");
  await isolate();
  const second = await start("Second job @notes.txt");
  await row(/^First job, running/).waitFor();
  await row(/^Second job.*, running/).waitFor();
  await expect
    .poll(async () => new Set((await checkouts()).map(({ name }) => name)), { timeout: 60_000 })
    .toEqual(new Set([first.name, second.name]));
  const notesOf = async ({ name }) =>
    fs.readFileSync(join((await checkouts()).find((each) => each.name === name).folder, "notes.txt"), "utf8");

  model.add(say("Changed `notes.txt:1`."));
  second.reply(append("second"));
  await click("Accept");
  await shown("Changed");
  await editor.chat.locator(".log").getByText("notes.txt:1").click();
  await page.locator(".editor-instance .view-lines").getByText("second").waitFor();
  await editor.screenshot("background-checkouts");
  expect([await notesOf(second), project.read("notes.txt")]).toEqual(["start second\n", "start\n"]);
  await editor.chat.locator(".pending-changes").getByRole("button", { name: /^Undo/ }).first().click();
  await until("the undo", async () => (await notesOf(second)) === "start\n");

  await row(/^First job, running/).click();
  await editor.chat.locator(".away").getByText(first.name).waitFor();
  model.add(read, append("first"), say("First is done."));
  await click("Continue in background");
  await shown(/^Running in .*background/);
  await editor.chat.getByRole("button", { name: "Accept", exact: true }).waitFor();
  await editor.command("SleepyCode: New Chat");
  await editor.chat.locator(".away").waitFor({ state: "detached" });
  await editor.reload();
  await editor.openChat();
  const notice = page.locator(".notification-toast", { hasText: 'The thread "First job" is waiting for you.' });
  await notice.getByRole("button", { name: "Show" }).click();
  await editor.chat.locator(".away").getByText(first.name).waitFor();
  await editor.reload();
  await (await editor.openChat()).locator(".away").getByText(first.name).waitFor();
  await click("Accept");
  await shown("First is done.");

  expect(await editor.chat.getByRole("button", { name: "Source Control" }).count()).toBe(0);
  await click("Review…");
  await useVerb(editor.row("Worktrees", `${first.name}, 1 uncommitted`), "Merge");
  await editor.answer(/commit message/, "First job");
  await until("the merge", () => project.read("notes.txt") === "start first\n");
  expect((await project.run(["worktrees", "remove", first.name])).status).toBe(0);
  await editor.ask("One more thing");
  await shown(`This thread worked in ${first.name}, which no longer exists.`);

  // What was typed for a checkout is not left ready to run on the user's own files.
  await isolate();
  await editor.chat.locator("#composer").fill("Risky job");
  await editor.caughtUp();
  await editor.reload();
  await (await editor.openChat()).getByText("Not sent: Risky job").waitFor();
  await shown("This chat works in your own folder");
  expect(await editor.chat.locator("#composer").inputValue()).toBe("");
});

test("a terminal's run in another folder is joined in a tab, steered and stopped", async () => {
  const { model, project } = editor;
  const folder = join(project.userFolder, "other");
  writeFiles(folder, {
    "notes.txt": "from another folder\n",
    ".vscode/settings.json": '{ /* Strict. */ "sleepycode.commandDenylist": ["touch"] }',
  });
  let answer = held();
  const run = project.start(["--dir", folder, "Look around"], { model });
  const reply = await answer;
  await row(/^Look around, running/).click();
  const tab = await editor.webview('.away[title$="other"]');
  await shown("Running in a terminal", tab);
  await tab.locator("#composer").fill("Also see @notes.txt please");
  await tab.locator("#composer").press("Control+Enter");
  await tab.locator(".queue").getByText("Also see").waitFor();
  answer = held();
  reply(read);
  await answer;
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/from another folder/);
  await editor.screenshot("background-other-folder");
  await useVerb(row(/^Look around, running/), "Stop");
  expect((await run.done).status).toBe(130);
  await shown("Stopped.", tab);
  await row(/^Look around/).waitFor({ state: "detached" });

  // A turn that this window runs there needs the user's trust, and follows that folder's VS Code settings.
  model.add(call("run_command", { command: "touch denied.txt" }), say("It was refused."));
  await editor.ask("Touch a file", tab);
  await editor.confirm("Trust and Continue");
  // The terminal knew the same server under another name.
  await click("Move the thread", tab);
  await shown(/^\/model/, tab);
  await editor.ask("Touch a file", tab);
  await shown("It was refused.", tab);
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/deny|denie/i);
  expect(fs.existsSync(join(folder, "denied.txt"))).toBe(false);
});
