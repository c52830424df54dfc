// A moved file in the changes card and the diff editor, and its drafted commit. Then approvals, while the user keeps working.
import { expect, test } from "vitest";
import { call, DRAFTED, say, together } from "../support/model-server.ts";
import { until, useEditor } from "../support/vscode.ts";

const LIST = Array.from({ length: 30 }, (_, index) => `item ${index + 1}\n`).join("");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const files = {
  "old.txt": LIST,
  "wide.txt": utf16("hello there\n"),
  "nb.ipynb": JSON.stringify({
    cells: [{ cell_type: "code", id: "a", metadata: {}, source: ["x = 1"], outputs: [], execution_count: null }],
    metadata: {},
    nbformat: 4,
    nbformat_minor: 5,
  }),
  "tsconfig.json": { compilerOptions: { strict: true } },
  "src/a.ts": "export const a = 1;\n",
  "src/c.ts": "export const c = 1;\n",
  "src/main.ts": 'import { a } from "./a";\nimport { c } from "./c";\nexport const old: string = a + c;\n',
};
const editor = useEditor({ files, home: { "settings.json": { approvalMode: "open" } } });

test("a move is one row and one diff, and its commit message is drafted", async () => {
  const { model, page, project } = editor;
  const chat = await editor.openChat();
  const content = LIST.replace("item 2\n", "changed\n");
  model.add(call("write_file", { path: "new.txt", content }), call("delete_file", { path: "old.txt" }), say("Moved."));
  await chat.locator("#composer").fill("Move the list");
  await page.keyboard.press("Enter");
  const card = chat.locator(".changes");
  await card.getByText("Moved from old.txt").waitFor();
  expect(await card.innerText()).toMatch(/1 file changed[^]*new.txt\s+\+1\s−1/);
  await card.getByTitle(/Open its diff/).click();
  await page.locator(".tab").getByText("old.txt → new.txt").waitFor();
  await page.locator(".editor.original").getByText("item 1", { exact: true }).waitFor({ state: "attached" });

  await card.getByRole("button", { name: "Commit…" }).click();
  await page.locator(".quick-input-message").getByText("Commit message").waitFor();
  await page.keyboard.press("Enter");
  await until("the commit", () => project.git("log", "-1", "--format=%s").trim() === DRAFTED);
  expect(project.git("show", "--name-status", "--format=")).toMatch(/^R\d+\told.txt\tnew.txt\n$/);
});

const tab = (name) => editor.page.locator(`.tab[data-resource-name="${name}"]`);

async function lastMessageAfter(steps, ending) {
  editor.model.add(...steps, say("Done."), say(ending));
  await editor.ask("Move it");
  await editor.chat.locator(".log").getByText(ending).waitFor();
  await editor.chat.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  return JSON.stringify(editor.model.requests.at(-1).messages.at(-1));
}

test("a tab follows its file with its unsaved text, and an open file's move still breaks its importer", async () => {
  const { page, project } = editor;
  await editor.command("View: Close All Editors");
  await editor.openFile("main.ts");
  await page.locator(".squiggly-error").waitFor();
  await editor.openFile("c.ts");
  await editor.openFile("a.ts");
  await page.keyboard.type("//1");
  await page.locator('.tab.dirty[data-resource-name="a.ts"]').waitFor();
  const move = call("move_file", { from: "src/a.ts", to: "src/lib/b.ts" });
  expect(await lastMessageAfter([move], "I see the first.")).toContain("Cannot find module './a'");
  await expect
    .poll(async () => [await tab("a.ts").count(), await tab("b.ts").count()], { timeout: 30_000 })
    .toEqual([0, 1]);
  expect([project.has("src/a.ts"), project.read("src/lib/b.ts")]).toEqual([false, "export const a = 1;\n//1"]);

  // The edit makes the editor keep the document, even without a tab.
  const edit = call("edit_file", { path: "src/c.ts", old_string: "1", new_string: "2" });
  const command = call("run_command", { command: "git mv src/c.ts src/d.ts" });
  expect(await lastMessageAfter([edit, command], "I see the second.")).toContain("Cannot find module './c'");
  expect(await tab("c.ts").count()).toBe(0);
});

test("a patch's tab counts its files, and the diff of a UTF-16 file is text", async () => {
  const { chat, model, page, project } = editor;
  project.writeHome({ "settings.json": { approvalMode: "ask" } });
  await editor.newChat();
  const sections =
    "*** Update File: wide.txt\n-hello there\n+hello you\n*** Update File: new.txt\n*** Move to: last.txt";
  model.add(call("apply_patch", { input: `*** Begin Patch\n${sections}\n*** End Patch` }), say("Patched."));
  await editor.ask("Patch them");
  await page.locator(".tab").getByText("wide.txt (proposed, 1 of 2 files)").waitFor();
  await expect.poll(() => chat.locator(".approval .counts").count(), { timeout: 30_000 }).toBe(1);
  await chat.getByRole("button", { name: "Accept", exact: true }).click();
  await chat.locator(".changes").getByText("wide.txt").click();
  await page.locator(".tab").getByText("wide.txt (turn 1)").waitFor();
  await page
    .locator(".editor.modified")
    .getByText(/hello\syou/)
    .first()
    .waitFor();
});

test("a notebook with unsaved cells is not changed under the user", async () => {
  const { page, project } = editor;
  await editor.openFile("nb.ipynb", ".notebook-editor .view-lines");
  await page.keyboard.type("y");
  await page.locator('.tab.dirty[data-resource-name="nb.ipynb"]').waitFor();
  editor.model.add(call("edit_file", { path: "nb.ipynb", old_string: "x = 1", new_string: "x = 42" }), say("Refused."));
  await editor.ask("Change it");
  await page.locator(".monaco-diff-editor .editor.modified .view-line", { hasText: /cell\sa\s\(code\)/ }).waitFor();
  await editor.chat.getByRole("button", { name: "Accept", exact: true }).click();
  await editor.chat.locator(".log").getByText("Refused.").waitFor();
  expect(editor.model.toolResults().at(-1)).toContain("unsaved changes in the notebook editor");
  expect(project.read("nb.ipynb")).not.toContain("42");
});

const card = (text) => editor.chat.locator(".approval", { hasText: text });
const acceptOn = (text) => card(text).getByRole("button", { name: "Accept", exact: true });
const proposal = (name) => editor.page.locator(".tab", { hasText: `${name} (proposed` });
const create = (path) => call("write_file", { path, content: "made\n" });
const replied = (text) => editor.chat.locator(".log").getByText(text).waitFor();

/** A new thread that asks for approval, with only this new file open. */
async function workIn(name, content = "") {
  editor.project.writeHome({ "settings.json": { approvalMode: "ask" } });
  editor.project.write({ [name]: content });
  await editor.command("File: Save All Files");
  await until("the saves", async () => !(await editor.page.locator(".tab.dirty").count()));
  await editor.command("View: Close All Editors");
  await editor.openChat();
  await editor.newChat();
  await editor.openFile(name);
}

/** Adds a reply that waits until the returned function is called. */
function heldBack(step) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  editor.model.add(() => released.then(() => step));
  return release;
}

test("65 characters typed in another file all land there, while approvals, a question and the browser come and go", async () => {
  const { model, page, project } = editor;
  await workIn("mine.txt");
  project.write({ "page.html": "<title>Shop</title>" });
  const release = heldBack(together(create("one.txt"), create("two.txt")));
  model.add(
    call("edit_file", { path: "one.txt", old_string: "made", new_string: "changed" }),
    call("browser_navigate", { url: "page.html" }),
    call("ask_user", { question: "Is that all?" }),
  );
  await editor.ask("Work while I type");
  await page.locator(".editor-instance .view-lines").click();
  const text = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-=";
  const [first, ...pieces] = text.match(/.{13}/g);
  const type = (piece) => page.keyboard.type(piece, { delay: 40 });
  release();
  await type(first);
  for (const title of ["Create one.txt", "Create two.txt", "Edit one.txt"]) {
    await card(title).waitFor();
    const piece = pieces.shift();
    await type(piece.slice(0, 9));
    // A real click would move the keyboard to the chat.
    await acceptOn(title).dispatchEvent("click");
    await type(piece.slice(9));
  }
  await until("the question", async () => {
    if (await card("page.html").count()) await acceptOn("page.html").dispatchEvent("click");
    return editor.chat.locator(".question").count();
  });
  await type(pieces.shift());
  await editor.screenshot("typing");
  expect(await page.locator(".tab").count()).toBe(1);
  await page.keyboard.press("Control+s");
  await expect.poll(() => project.read("mine.txt"), { timeout: 30_000 }).toBe(text);
  expect(project.read("one.txt")).toBe("changed\n");
  await editor.chat.getByRole("button", { name: "Stop" }).click();
});

test("a diff that opens by itself leaves the user's file in view, so a click there keeps the keyboard", async () => {
  const { model, page, project } = editor;
  await editor.newChat();
  await workIn("stays.txt");
  model.add(create("side.txt"), say("Made at the side."));
  await editor.ask("Make one");
  await proposal("side.txt").waitFor();
  await page.locator('.monaco-editor[data-uri$="stays.txt"] .view-lines').click();
  await page.keyboard.type("one ");
  await acceptOn("Create side.txt").dispatchEvent("click");
  await proposal("side.txt").waitFor({ state: "detached" });
  await page.keyboard.type("two");
  await page.keyboard.press("Control+s");
  await expect.poll(() => project.read("stays.txt"), { timeout: 30_000 }).toBe("one two");
});

test("the cursor stays on its text when an edit changes lines above and below it", async () => {
  const { model, page, project } = editor;
  await workIn("around.txt", "top\nmiddle\nbottom\n");
  const edits = [
    { old_string: "top", new_string: "a much longer top" },
    { old_string: "bottom", new_string: "end" },
  ];
  for (const key of ["Control+Home", "ArrowDown", "End"]) await page.keyboard.press(key);
  const release = heldBack(call("edit_file", { path: "around.txt", edits }));
  model.add(say("Edited around."));
  await editor.ask("Edit it");
  await page.locator('.tab[data-resource-name="around.txt"]').click();
  await page.keyboard.type("1");
  await page.locator(".tab.dirty").waitFor();
  await editor.caughtUp();
  release();
  await acceptOn("around.txt").dispatchEvent("click");
  await replied("Edited around.");
  await page.keyboard.type("2");
  await page.keyboard.press("Control+s");
  await expect.poll(() => project.read("around.txt"), { timeout: 30_000 }).toBe("a much longer top\nmiddle12\nend\n");
});

test("a held key or a double click answers one request, with the note in its card", async () => {
  const { chat, model, page, project } = editor;
  await workIn("held.txt");
  const names = ["h1.txt", "h2.txt", "h3.txt", "h4.txt"];
  model.add(together(...names.map(create)), say("All answered."));
  await editor.ask("Make four files");
  // The user is in the chat, so the diff is in nobody's way.
  await proposal("h1.txt").waitFor();
  await chat.getByLabel("Note for the agent").fill("Use tabs from now on");
  await editor.screenshot("note");
  await page.keyboard.down("Control");
  await page.keyboard.down("Alt");
  // After the first, each of these is a repeat.
  await until("the next diff", async () => (await page.keyboard.down("y"), proposal("h2.txt").count()));
  for (let repeats = 0; repeats < 40; repeats++) await page.keyboard.down("y");
  for (const key of ["y", "Alt", "Control"]) await page.keyboard.up(key);

  await acceptOn("h2.txt").dblclick();
  await proposal("h3.txt").waitFor();
  expect(project.has("h3.txt")).toBe(false);
  // Two answers are sent before the card can change.
  await acceptOn("h3.txt").evaluate((button) => (button.click(), button.click()));
  await proposal("h4.txt").waitFor();
  await card("h4.txt").getByRole("button", { name: "Reject" }).click();
  await replied("All answered.");
  expect(names.map((name) => project.has(name))).toEqual([true, true, true, false]);
  expect(await chat.locator(".card.error").count()).toBe(0);
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/h1.txt[^]*Use tabs from now on$/);

  model.add(together(create("t1.txt"), create("t2.txt")), say("Both answered."));
  await editor.ask("Make two more");
  // VS Code shows a title bar's buttons in the active group only.
  await proposal("t1.txt").click();
  await page
    .locator(".editor-actions")
    .getByRole("button", { name: /^Accept/ })
    .dblclick({ delay: 100 });
  await card("t2.txt").getByRole("button", { name: "Reject" }).click();
  await replied("Both answered.");
  expect([project.has("t1.txt"), project.has("t2.txt")]).toEqual([true, false]);
  expect(
    await page
      .locator(".notifications-toasts")
      .getByText(/waiting/)
      .count(),
  ).toBe(0);
});

test("a diff pushes no tab out at the editor limit, and opens on a click", async () => {
  const { model, page, project } = editor;
  await workIn("only.txt");
  const limit = { "workbench.editor.limit.enabled": true, "workbench.editor.limit.value": 1 };
  await editor.openFile("wide.txt");
  project.write({ ".vscode/settings.json": limit });
  await until("the limit", async () => (await page.locator(".tab").count()) === 1);
  model.add(create("limited.txt"), say("Left it."));
  await editor.ask("Make one");
  await card("limited.txt").waitFor();
  await editor.chat.getByLabel("Note for the agent").pressSequentially("Not this one", { delay: 40 });
  expect(await page.locator(".tab").allInnerTexts()).toEqual([expect.stringContaining("wide.txt")]);
  await card("limited.txt").getByRole("button", { name: "Open diff" }).click();
  await proposal("limited.txt").waitFor();
  await card("limited.txt").getByRole("button", { name: "Reject" }).click();
  await replied("Left it.");
  project.write({ ".vscode/settings.json": {} });
});

test("a chat in a tab keeps the keyboard while a diff opens beside it and closes", async () => {
  const { model, page } = editor;
  await workIn("beside.txt");
  model.add(say("Ready to move."));
  await editor.ask("Move to a tab");
  await replied("Ready to move.");
  await editor.command("SleepyCode: Open Chat in Editor");
  await editor.chat.locator(".home").waitFor();
  const chat = await editor.webview(".user:has-text('Move to a tab')");
  model.add(create("tab.txt"), say("Made in the tab."));
  await editor.ask("Make it", chat);
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor({ state: "attached" });
  await page.keyboard.type("still ");
  await chat.getByRole("button", { name: "Accept", exact: true }).click();
  await proposal("tab.txt").waitFor({ state: "detached" });
  await page.keyboard.type("here");
  expect(await chat.locator("#composer").inputValue()).toBe("still here");
});
