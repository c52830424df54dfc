// A moved file in the changes card and the diff editor, and its drafted commit.
import { expect, test } from "vitest";
import { call, DRAFTED, say } from "../support/model-server.ts";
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
  await editor.chat.getByRole("button", { name: "Accept", exact: true }).click();
  await editor.chat.locator(".log").getByText("Refused.").waitFor();
  expect(editor.model.toolResults().at(-1)).toContain("unsaved changes in the notebook editor");
  expect(project.read("nb.ipynb")).not.toContain("42");
});
