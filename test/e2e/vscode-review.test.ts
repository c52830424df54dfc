// The list of pending changes, and its marks in the editor, while the user keeps working.
import { expect, test } from "vitest";
import { call, DRAFTED, say } from "../support/model-server.ts";
import { until, useEditor } from "../support/vscode.ts";

const CART = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function describe(cart) {
  console.log("describing");
  console.log(cart);
  const count = cart.items.length;
  return "Items: " + count;
}

export function isEmpty(cart) {
  return cart.items.length === 0;
}
`;
const editor = useEditor({
  files: { "cart.js": CART, "notes.txt": "notes\n" },
  home: { "settings.json": { approvalMode: "open" } },
  settings: { "editor.quickSuggestions": { other: "off" } },
});
const edit = (old_string, new_string) => call("edit_file", { path: "cart.js", old_string, new_string });
const list = () => editor.chat.locator(".pending-changes");
const card = (turn) => editor.chat.getByRole("group", { name: `Changes of turn ${turn}`, exact: true });
const button = (name) => editor.chat.getByRole("button", { name, exact: true });
const lenses = () => editor.page.locator(".codelens-decoration").filter({ hasText: "Keep" });
/** The page has the lenses in the order that they were made. */
async function topLens() {
  const all = await Promise.all((await lenses().all()).map(async (lens) => ({ lens, ...(await lens.boundingBox()) })));
  return all.sort((one, other) => one.y - other.y)[0];
}
const marked = (count) => until(`${count} marked changes`, async () => (await lenses().count()) === count);
const listed = (text) => until(`the list to have ${text}`, async () => text.test(await list().innerText()));
const struck = () =>
  editor.page.evaluate(() =>
    [...document.querySelectorAll(".view-line span")]
      .flatMap((span) => ["::before", "::after"].map((part) => getComputedStyle(span, part)))
      .filter(({ textDecorationLine }) => textDecorationLine === "line-through")
      .map(({ content }) => content.replace(/\s/g, " ")),
  );

let turns = 0;
async function turn(...steps) {
  editor.model.add(...steps, say(`Finished ${++turns}.`));
  await editor.ask("Work on it");
  await card(turns).waitFor();
  await button("Stop").waitFor({ state: "detached" });
}

async function inCart(...keys) {
  await editor.openFile("cart.js");
  for (const key of keys) await editor.page.keyboard.press(key);
}

test("two turns make one list, and the editor shows what was removed", async () => {
  await editor.openChat();
  await editor.openFile("cart.js");
  await turn(
    edit("sum += item.price;", "sum += item.cost * item.count;"),
    call("write_file", { path: "tax.js", content: "1;\n" }),
  );
  await turn(
    edit('  console.log("describing");\n  console.log(cart);\n', ""),
    edit("return cart.items.length === 0;", "throw new Error();"),
  );
  await listed(/2 files[^]*cart.js\s+\+2\s−4[^]*tax.js/);
  await marked(3);
  await expect.poll(struck, { timeout: 30_000 }).toEqual(['"price"', '"return cart.items.length === 0;"']);
  for (const theme of ["dark", "light"]) {
    await editor.setTheme(theme);
    expect(await editor.accessibilityViolations()).toEqual([]);
    await editor.screenshot(`pending-${theme}`);
  }
  await lenses()
    .getByText(/Removed 2 lines/)
    .click();
  await editor.page.locator(".peekview-widget .view-line").getByText('"describing"').waitFor();
  await editor.screenshot("pending-peek");
  await editor.page.keyboard.press("Escape");
});

test("Ctrl+Z and Ctrl+Y change the list, and marks follow typing beside a change", async () => {
  await inCart("Control+z");
  await marked(2);
  await listed(/cart.js\s+\+1\s−3/);
  await editor.page.keyboard.press("Control+y");
  await marked(3);
  await inCart("Control+Home", "ArrowDown", "ArrowDown", "End");
  await editor.page.keyboard.type("\n// mine");
  await until("the marks to move", async () => {
    const { y } = await editor.page.locator(".view-line").getByText(/mine/).boundingBox();
    return (await topLens()).y > y;
  });
  await marked(3);
  await listed(/cart.js\s+\+2\s−4/);
  await editor.page.keyboard.press("Control+s");
  await until("the save", () => editor.project.read("cart.js").includes("// mine"));
});

test("all pending changes open in one diff editor", async () => {
  await button("Open all pending changes").click();
  const files = editor.page.locator(".multiDiffEntry .header .label-name:visible");
  await expect
    .poll(() => files.allInnerTexts(), { timeout: 60_000 })
    .toEqual(expect.arrayContaining(["cart.js", "tax.js"]));
  await editor.page.locator(".multiDiffEntry .line-insert").first().waitFor({ state: "attached" });
  await editor.screenshot("pending-all");
  await editor.command("View: Close Editor");
});

test("an undone hunk can be redone, and Undo all leaves what was kept", async () => {
  const { project } = editor;
  await inCart();
  await marked(3);
  // VS Code draws the lenses again when a file comes back into view, and a click at that moment is lost.
  await until("the undo", async () => {
    await (await topLens()).lens.getByText("Undo").click();
    return until("the file", () => project.read("cart.js").includes("item.price"), 15_000);
  });
  await list().getByText("Redo").click();
  await until("the redo", () => project.read("cart.js").includes("item.cost"));
  await marked(3);
  await (await topLens()).lens.getByText("Keep").dblclick();
  await marked(2);
  await button("Undo all").click();
  await marked(0);
  const kept = CART.replace("item.price", "item.cost * item.count").replace(
    "items) {\n    sum",
    "items) {\n    // mine\n    sum",
  );
  await until("the undo", () => project.read("cart.js") === kept && !project.has("tax.js"));
  expect(await editor.chat.locator(".card.error").count()).toBe(0);
});

test("Cancel at the question about the user's work changes nothing", async () => {
  const { page, project } = editor;
  project.git("commit", "-qam", "So far");
  await turn(edit("let sum = 0;", "let sum = 1;"));
  project.write({ "cart.js": project.read("cart.js").replace("sum = 1;", "sum = 100;") });
  await page.locator(".view-line").getByText("100").waitFor();
  await button("Undo all").click();
  await page
    .locator(".monaco-dialog-box")
    .getByText(/you edited/)
    .waitFor();
  await editor.confirm("Cancel");
  await listed(/1 file[^]*cart.js/);
  expect(project.read("cart.js")).toContain("sum = 100;");
});

test("a commit, from git or from the list, clears the list and the marks", async () => {
  const { page, project } = editor;
  await marked(1);
  project.git("commit", "-qam", "Outside");
  await marked(0);
  await list().waitFor({ state: "detached" });
  await card(3).getByText("committed").waitFor();

  await turn(edit("sum = 100;", "sum = 2;"));
  await turn(edit("sum = 2;", "sum = 3;"));
  await list().getByText("Commit…").click();
  await page.locator(".quick-input-message").getByText("Commit message").waitFor();
  await page.keyboard.press("Enter");
  await until("the commit", () => project.git("log", "-1", "--format=%s").trim() === DRAFTED);
  await list().waitFor({ state: "detached" });
  await marked(0);
});

test("a commit message that arrives while the user types does not take the keyboard", async () => {
  const { page, project } = editor;
  await editor.command("Notifications: Clear All Notifications");
  await turn(edit("sum = 3;", "sum = 4;"));
  await editor.openFile("notes.txt");
  await page.keyboard.press("Control+End");
  let resolve;
  const draft = new Promise((done) => (resolve = done));
  editor.model.draftWith(() => draft);
  await list().getByText("Commit…").click();
  await page.getByPlaceholder("Drafting the commit message").waitFor();
  await page.locator(".editor-instance .view-lines").click({ position: { x: 50, y: 400 } });
  await page.keyboard.type("before ");
  resolve(say("A late draft"));
  const waiting = page.locator(".notifications-toasts").getByRole("button", { name: "Continue" });
  await waiting.waitFor();
  await page.keyboard.type("after");
  await page.keyboard.press("Control+s");
  await until("the typing", () => project.read("notes.txt") === "notes\nbefore after");
  await waiting.click();
  await editor.answer(/Commit message/, "Mine");
  await until("the commit", () => project.git("log", "-1", "--format=%s").trim() === "Mine");
});
