// A moved file in the changes card and the diff editor, and its drafted commit.
import { expect, test } from "vitest";
import { call, DRAFTED, say } from "../support/model-server.ts";
import { until, useEditor } from "../support/vscode.ts";

const LIST = Array.from({ length: 30 }, (_, index) => `item ${index + 1}\n`).join("");
const editor = useEditor({ files: { "old.txt": LIST }, home: { "settings.json": { approvalMode: "open" } } });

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
