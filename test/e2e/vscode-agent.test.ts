// A new user connects a model and has a bug fixed, in the packaged extension.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, chunk, say, together } from "../support/model-server.ts";
import { refuse } from "../support/models.ts";
import { needsSandbox } from "../support/programs.ts";
import { outsideFolder } from "../support/project.ts";
import { until, useEditor } from "../support/vscode.ts";

const KEY = "key-kept-in-secret-storage";
/** It replaces the first key in the third test. */
const NEW_KEY = `${KEY}-2`;
const BROKEN = "export function sum(a, b) {\n  return a - b;\n}\n";
const FIXED = BROKEN.replace("a - b", "a + b");

const editor = useEditor({
  connected: false,
  trustPrompt: true,
  settings: {
    "sleepycode.maxSteps": 6,
    "workbench.colorTheme": "Default Dark Modern",
    "security.workspace.trust.startupPrompt": "never",
  },
  files: {
    "package.json": { type: "module" },
    "src/sum.js": BROKEN,
    "sum.test.js":
      'import assert from "node:assert";\nimport { sum } from "./src/sum.js";\n\nassert.equal(sum(2, 3), 5);\nconsole.log("1 test passed");\n',
    "notes.txt": "one\n",
    "other.txt": "other\n",
    "notes.ts": "// one\n// two\n",
  },
});
const accept = () => editor.chat.getByRole("button", { name: "Accept", exact: true }).click();
const shown = (text) => editor.chat.locator(".log").getByText(text).first().waitFor();
const editorText = async () =>
  (await editor.page.locator(".editor-instance .view-lines").first().innerText()).replaceAll("\u00a0", " ");

test("the agent is off in Restricted Mode, and comes on with trust", async () => {
  const { page } = editor;
  await editor.command("SleepyCode: Open Chat");
  await (await editor.webview("main.welcome")).getByRole("button", { name: "Manage Workspace Trust" }).waitFor();
  await editor.command("SleepyCode: Show Threads");
  const manage = page.locator(".part.sidebar").getByRole("button", { name: "Manage Workspace Trust" }).first();
  await manage.waitFor();
  await editor.screenshot("restricted");
  await manage.click();
  await page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await editor.webview("#composer");
  await editor.command("View: Close All Editors");
  await page.locator(".workspace-trust-editor").waitFor({ state: "detached" });
  await manage.waitFor({ state: "hidden" });
});

test("connects an endpoint from the welcome page, and writes its key to no file", async () => {
  const chat = await editor.openChat();
  await chat.locator("[data-login]").first().waitFor();
  expect(await chat.locator(".onboarding").innerText()).toMatch(/SleepyAI[^]*API key[^]*compatible[^]*this machine/);
  await editor.screenshot("onboarding", ".part.auxiliarybar");
  await chat.locator("[data-login=endpoint]").click();
  await editor.answer(/base URL/, editor.model.url);
  await editor.answer(/API key/, KEY);
  await shown("Your model is now");
  await chat.locator("[data-login]").first().waitFor({ state: "detached" });
  await chat.getByRole("button", { name: /^Auto Recommended/ }).waitFor();
  await editor.screenshot("first-mode", ".part.auxiliarybar");
  expect(await editor.accessibilityViolations()).toEqual([]);
  await editor.newChat();
  const files = fs
    .readdirSync(editor.project.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toContain("settings.json");
  for (const { parentPath, name } of files) expect(fs.readFileSync(join(parentPath, name), "utf8")).not.toContain(KEY);
});

test("the button on a refused key's error asks for a new one, and the thread continues", async () => {
  const { model } = editor;
  model.add(refuse(401, { message: "The key has expired" }), say("Hi."), say("Back again."));
  await editor.ask("Are you there?");
  // The message went past the first run's question, so the mode is still "ask".
  await editor.chat.getByRole("button", { name: "Switch to auto" }).waitFor();
  await editor.chat.locator(".card.error").getByRole("button", { name: "Sign in" }).click();
  await editor.answer(new RegExp(`new API key for server at ${model.url}`), NEW_KEY);
  await shown("Back again.");
  expect(model.requests.at(-1).headers.authorization).toBe(`Bearer ${NEW_KEY}`);
  await editor.newChat();
});

test("takes a failing test through search, read, edit and a passing run", async () => {
  const { chat, model, page, project } = editor;
  model.add(
    call("search_text", { pattern: "function sum" }),
    call("read_file", { path: "src/sum.js" }),
    call("edit_file", { path: "src/sum.js", old_string: "a - b", new_string: "a + b" }),
    call("run_command", { command: "node sum.test.js" }),
    say("`sum` subtracted its arguments. I fixed `src/sum.js:2`, and the test passes."),
  );
  await editor.ask("Fix the failing test");
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor({ state: "attached" });
  expect(project.read("src/sum.js")).toBe(BROKEN);
  await editor.screenshot("approval");
  await page
    .locator(".editor-actions")
    .getByRole("button", { name: /^Accept/ })
    .click();
  await page.locator(".monaco-diff-editor").waitFor({ state: "detached" });

  await chat.locator(".approval").getByText("node sum.test.js").first().waitFor();
  await accept();
  await shown("the test passes");
  await editor.screenshot("finished");
  expect(project.read("src/sum.js")).toBe(FIXED);
  const [search, read, , run] = model.toolResults();
  expect(search).toContain("src/sum.js");
  expect(read).toContain("return a - b");
  expect(run).toContain("1 test passed");
  expect(model.requests.at(-1).headers.authorization).toBe(`Bearer ${NEW_KEY}`);
});

test("a path in the answer opens the file, where undo reverses the edit", async () => {
  await editor.chat.getByRole("button", { name: "src/sum.js:2" }).click();
  await until("the fixed text", async () => (await editorText()).includes("a + b"));
  await editor.page.locator(".editor-instance .view-lines").click();
  await editor.page.keyboard.press("Control+z");
  await until("the old text", async () => (await editorText()).includes("a - b"));
  await editor.command("File: Revert File");
});

test("edits build on unsaved text, and save only the documents that they change", async () => {
  const { model, page, project } = editor;
  for (const name of ["other.txt", "notes.txt"]) {
    await editor.openFile(name);
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("typed by hand");
  }
  model.add(
    call("read_file", { path: "notes.txt" }),
    together(
      call("edit_file", { path: "notes.txt", old_string: "one", new_string: "two" }),
      call("write_file", { path: "docs/new.txt", content: "new\n" }),
    ),
    say("Both are written."),
  );
  await editor.ask("Change the notes");
  await editor.chat.getByRole("button", { name: /^Accept, and allow/ }).click();
  await shown("Both are written.");
  expect(model.toolResults().at(-3)).toContain("typed by hand");
  expect(project.read("notes.txt")).toBe("two\ntyped by hand");
  expect(project.read("docs/new.txt")).toBe("new\n");
  expect(project.read("other.txt")).toBe("other\n");
});

test("undo reverses a command's change under unsaved typing, which can then be saved", async () => {
  const { chat, model, page, project } = editor;
  const sed = call("run_command", { command: "sed -i.bak s/one/changed/ notes.ts; rm notes.ts.bak" });
  const type = async (text) => {
    await editor.openFile("notes.ts");
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText(text);
  };
  await type("// typed");
  model.add(sed, say("Sed has run."));
  await editor.ask("Use sed");
  await accept();
  await shown("Sed has run.");
  expect(project.read("notes.ts")).toBe("// changed\n// two\n");
  await chat.getByRole("button", { name: "Undo notes.ts" }).click();
  await chat.getByText("Undone: notes.ts").waitFor();
  expect(project.read("notes.ts")).toBe("// one\n// two\n");
  await type(" more");
  await page.keyboard.press("Control+s");
  await until("the save", () => project.read("notes.ts") === "// one\n// two\n// typed more");
  await editor.openFile("notes.txt");
});

test("the step limit from VS Code's settings pauses a run, and Continue resumes it; a code block is inserted", async () => {
  const { chat, model, project } = editor;
  expect(fs.readFileSync(join(project.home, "settings.json"), "utf8")).toContain('"maxSteps": 6');
  model.add(
    ...[1, 2, 3, 4, 5, 6].map((number) => call("search_text", { pattern: `word${number}` })),
    say("```\ninserted\n```"),
  );
  await editor.ask("Search a lot");
  await shown(/Continue the thread.*maxSteps/);
  expect(await chat.locator(".paused").innerText()).not.toContain("sleepycode");
  await chat.getByRole("button", { name: "Continue" }).click();
  await chat.getByRole("button", { name: "Insert at cursor" }).click();
  await until("the insertion", async () => (await editorText()).includes("inserted"));
});

test("streams a reply, and stops it", async () => {
  editor.model.add(
    ({ res }) =>
      void res.writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ content: "The first words" })),
  );
  await editor.ask("Say something long");
  await shown("The first words");
  await editor.chat.getByRole("button", { name: "Stop" }).click();
  await shown("Stopped.");
});

test("a reload keeps the thread, the waiting approval, the draft and the key", async () => {
  const { model, project } = editor;
  model.add(call("run_command", { command: "echo after > reload.txt" }), say("Ran after the reload."));
  // A repository's own settings cannot loosen policy.
  project.write({ ".vscode/settings.json": { "sleepycode.approvalMode": "open" } });
  await editor.chat.locator(".banner").waitFor();
  await editor.ask("Run it");
  await editor.chat.locator(".approval").waitFor();
  await editor.chat.locator("#composer").fill("half a thought");
  await editor.reload();
  const chat = await editor.openChat();
  await chat.locator(".approval").waitFor();
  expect(await chat.locator("#composer").inputValue()).toBe("half a thought");
  await shown("The first words");
  await accept();
  await shown("Ran after the reload.");
  expect(project.read("reload.txt")).toBe("after\n");
  expect(model.requests.at(-1).headers.authorization).toBe(`Bearer ${NEW_KEY}`);
});

test("a new user chooses auto, answers the sandbox after a reload, and removes the rule in the settings", async () => {
  needsSandbox();
  const { model, project } = editor;
  const button = (name) => editor.chat.getByRole("button", { name });
  const savedMode = () => JSON.parse(fs.readFileSync(join(project.home, "settings.json"), "utf8")).approvalMode;
  fs.rmSync(project.path(".vscode"), { recursive: true, force: true });
  await editor.newChat();
  for (const name of ["threads", "first-run-skipped"])
    fs.rmSync(join(project.home, name), { recursive: true, force: true });
  await editor.ask("/permissions default");
  await button(/^Auto Recommended/).click();
  await button(/^Approvals: Auto$/).waitFor();
  expect(savedMode()).toBe("auto");

  const file = join(outsideFolder(), "report.txt");
  model.add(call("run_command", { command: `node -e "fs.writeFileSync('${file}', '')"` }), say("Saved the report."));
  await editor.ask("Save the report");
  await editor.chat.getByRole("heading", { name: /Allow writes to / }).waitFor();
  await editor.reload();
  const chat = await editor.openChat();
  await chat.locator(".approval").getByText("in the sandbox").waitFor();
  const statuses = () => chat.locator(".tool").evaluateAll((rows) => rows.map(({ dataset }) => dataset.status));
  expect(await statuses()).toEqual(["waiting"]);
  expect(await editor.accessibilityViolations()).toEqual([]);
  await editor.screenshot("sandbox-question", ".part.auxiliarybar");

  await editor.ask("/permissions");
  const page = await editor.webview("#settings");
  await page.getByText("The sandbox works.").waitFor();
  await button("For this project").click();
  await shown("Saved the report.");
  expect(fs.existsSync(file)).toBe(true);
  const rule = page.getByRole("listitem").filter({ hasText: /Writes to .*Last used/ });
  await rule.waitFor();
  expect(await editor.accessibilityViolations(page)).toEqual([]);
  await editor.screenshot("permissions");
  await rule.getByRole("button", { name: /^Remove/ }).click();
  await page.getByText("There are no rules yet.").waitFor();
  await page.getByRole("radio", { name: /^Ask first/ }).click();
  await button("Approvals: Ask first").waitFor();
  expect(savedMode()).toBe("ask");

  // The second click of a double click may land on the next request's offer.
  model.add(call("run_command", { command: "make lint" }), say("Left it."));
  await editor.ask("Lint it");
  await button(/^Accept, and allow "make lint"/).evaluate((link) =>
    link.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 })),
  );
  await chat.locator(".approval").getByRole("button", { name: "Reject" }).click();
  await shown("Left it.");
  expect(model.lastToolResult()).toContain("rejected");
});
