// The views beside the chat, in the packaged extension. The tests share one window.
import fs from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { desktopDouble } from "../support/desktop.ts";
import { call, say } from "../support/model-server.ts";
import { writeFiles } from "../support/project.ts";
import { startSite } from "../support/site.ts";
import { THEMES, until, useEditor } from "../support/vscode.ts";

const { home, said, saidSoFar } = desktopDouble();
const editor = useEditor({
  files: {
    "package.json": { name: "shop", scripts: { test: "node --test" } },
    "notes.txt": "first note\n",
    "src/invoice.ts": "// Sums.\n\nexport function computeInvoiceTotal(): number {\n  return 1;\n}\n",
  },
  settings: { "sleepycode.approvalMode": "auto-edits" },
  home: { ...home, "settings.json": { permissions: { deny: ["delete_file"] } } },
});

const row = (name) => editor.page.locator(".part.sidebar").getByRole("treeitem", { name }).first();
const click = (name) => row(name).locator(".label-name").first().click();
const gone = (name) => row(name).waitFor({ state: "detached" });
const toast = (text) => editor.page.locator(".notifications-toasts").getByText(text).first().waitFor();
const inEditor = (text) =>
  until(`"${text}" in the editor`, async () =>
    (await editor.page.locator(".editor-instance .view-lines").first().innerText()).replace(/\s+/g, " ").includes(text),
  );
const pane = (title) =>
  editor.page.locator(".part.sidebar .pane", { has: editor.page.locator(`h3.title:text-is("${title}")`) });

/** Opens a view by its command, with the others folded. */
async function show(command, title = command) {
  await editor.command(`SleepyCode: ${command}`);
  await pane(title).locator('.pane-header[aria-expanded="true"]').waitFor();
  const others = editor.page.locator(
    `.part.sidebar .pane-header[aria-expanded="true"]:not(:has(h3:text-is("${title}")))`,
  );
  while (await others.count()) await others.first().locator("h3").click();
}

async function button(title, name) {
  await pane(title).locator(".pane-header").hover();
  await pane(title).locator(".pane-header").getByRole("button", { name }).click();
}

/** Chooses from a row's menu, which ignores the mouse for a moment after it opens, and closes if the tree is redrawn. */
async function menu(name, verb) {
  const { page } = editor;
  const entry = page.getByRole("menuitem", { name: verb, exact: true });
  const briefly = { timeout: 2000 };
  await until(`"${verb}" in the menu`, async () => {
    await page.keyboard.press("Escape");
    await row(name).locator(".label-name").first().click({ button: "right" });
    await entry.hover(briefly);
    // Fails if the menu has closed, where a plain key press would go to the tree.
    await entry.press("Enter", briefly);
    return true;
  });
}

async function type(text) {
  await editor.page.locator(".editor-instance .view-lines").first().click();
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText(text);
}

async function turn(prompt, ...steps) {
  editor.model.add(...steps, say(`Answered ${prompt}`));
  await editor.ask(prompt, await editor.openChat());
  await editor.chat.getByText(`Answered ${prompt}`).first().waitFor();
  await editor.chat.getByRole("button", { name: "Stop", exact: true }).waitFor({ state: "detached" });
}

/** Leaves a picture of the sidebar to look at: with E2E_THEMES set, one in each theme. */
async function picture(name) {
  for (const theme of process.env.E2E_THEMES ? ["high-contrast", "dark", "light"] : ["light"]) {
    if (process.env.E2E_THEMES) await editor.setTheme(theme, editor.chat ?? (await editor.openChat()));
    await editor.screenshot(`tree-${theme}-${name}`, ".part.sidebar");
  }
}

/** Checks a web page in each theme, and leaves a picture of the window. */
async function checkPage(name, frame) {
  const policy = await frame.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-/);
  expect(policy).not.toContain("unsafe");
  for (const theme of Object.keys(THEMES).toReversed()) {
    await editor.setTheme(theme, frame);
    expect(await editor.accessibilityViolations(frame), theme).toEqual([]);
    await editor.screenshot(`views-${name}-${theme}`);
  }
}

beforeEach(async () => {
  editor.model.forget();
  await editor.page.keyboard.press("Escape");
  if (await editor.page.locator(".notification-toast").count())
    await editor.command("Notifications: Clear All Notifications");
  if (await editor.page.locator(".tabs-container .tab").count()) await editor.command("View: Close All Editor Groups");
});

test("Undo History undoes and redoes a turn, and the logs show its calls and requests, also after a reload", async () => {
  const { project } = editor;
  await turn("Delete the notes", call("delete_file", { path: "notes.txt" }));
  await show("Request Log");
  await click("Turn logging on");
  await row("Turn logging off").waitFor();
  await turn("Reword the note", call("write_file", { path: "draft.txt", content: "second note\n" }));
  await click(/scripted/);
  await inEditor('"durationMs"');
  await picture("requests");

  await show("Undo History");
  await menu(/^2\. Reword/, "Undo");
  await row(/^2\. Reword the note, undone/).waitFor();
  expect(project.has("draft.txt")).toBe(false);
  await menu(/^2\. Reword/, "Redo");
  await row(/^2\. Reword the note, 1 file/).waitFor();
  expect(project.read("draft.txt")).toBe("second note\n");
  await click(/draft\.txt/);
  await inEditor("+second note");
  await picture("history");
  await menu(/^2\. Reword/, "Rewind Files and Conversation…");
  await editor.confirm("Yes");
  await row(/^2\. Reword the note, rewound/).waitFor();
  expect(project.has("draft.txt")).toBe(false);

  await show("Audit Log");
  await row(/draft\.txt, done · R2/).waitFor();
  await picture("audit");
  await button("Audit Log", "Filter…");
  await editor.pick("Denied by policy");
  await gone(/draft\.txt/);
  await click(/notes\.txt, denied/);
  await inEditor('"by": "rule:deny"');
  await editor.reload();
  await inEditor('"by": "rule:deny"');
});

test("an agent's file and the settings have completion, and show their mistakes", async () => {
  const { page } = editor;
  await editor.project.run(["agents", "new", "migrator"]);
  await editor.openFile("migrator.yaml");
  await type("\n");
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("mode");
  await page.keyboard.press("Control+Space");
  await page
    .locator(".suggest-widget")
    .getByRole("option", { name: /^mode,/ })
    .click();
  await page
    .locator(".suggest-widget")
    .getByRole("option", { name: /^subagent/ })
    .waitFor();
  await editor.screenshot("views-completion");
  await page.keyboard.press("Escape");
  await page.keyboard.insertText("sometimes");
  await page.keyboard.press("Control+s");
  await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
  fs.rmSync(editor.project.path(".sleepycode/agents"), { recursive: true });

  await editor.command("SleepyCode: Edit the Settings File");
  await inEditor('"approvalMode"');
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("\nmaxSte");
  await until("the JSON server", async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Space");
    return page
      .locator(".suggest-widget")
      .getByRole("option", { name: /^maxSteps,/ })
      .waitFor({ timeout: 3000 })
      .then(() => true);
  });
  await editor.command("View: Revert and Close Editor");
});

test("the chat offers the project's bundles once the folder is trusted", async () => {
  const { project, page } = editor;
  await editor.openChat();
  project.write({
    "kit/commands/greet.md": "Say hello.",
    ".sleepycode/settings.json": { teamPlugins: [{ source: "./kit" }] },
  });
  await project.run(["trust", "-y"]);
  // A dialog that opened by itself would take a typed space for a yes.
  const review = editor.chat.getByRole("button", { name: "Review…" });
  await review.waitFor();
  expect(await page.locator(".monaco-dialog-box").count()).toBe(0);
  await review.click();
  await page.locator(".monaco-dialog-box").getByText("Adds commands: greet").waitFor();
  await editor.confirm("Install");
  await editor.chat.getByText("Installed kit for this project.").waitFor();
  await review.waitFor({ state: "detached" });
  for (const path of ["kit", ".sleepycode/settings.json"]) fs.rmSync(project.path(path), { recursive: true });
  await project.run(["plugins", "remove", "kit", "-y"]);
  await project.run(["trust", "--revoke"]);
});

test("trust shows what will run, and the user's own task needs none", async () => {
  const { project, page } = editor;
  const pending = async () =>
    JSON.parse((await project.run(["trust", "--list", "--json"])).stdout).items.map(({ name }) => name);
  const dialog = page.locator(".monaco-dialog-box");
  project.write({
    ".sleepycode/plugins/theirs/plugin.yaml": "id: theirs\napiVersion: 1\ndescription: Cloned\n",
    ".sleepycode/tasks/theirs.yaml": { every: "1h", prompt: "Look around.", when: "touch ran" },
    ".mcp.json": { mcpServers: { theirs: { command: "node", args: ["server.js"] } } },
    "server.js": "",
  });
  await project.run(["trust", ".sleepycode/plugins/theirs"]);
  await editor.ask("/trust", await editor.openChat());
  await editor.pick("The whole folder");
  await dialog.getByText(/when: touch ran/).waitFor();
  await editor.screenshot("trust-dialog");
  await editor.confirm("Cancel");

  await project.run(["tasks", "new", "mine"]);
  await editor.openFile("mine.yaml");
  await type("\ndescription: Saved by me\n");
  await page.keyboard.press("Control+s");
  await until("the save", () => project.read(".sleepycode/tasks/mine.yaml").includes("Saved by me"));
  await editor.openFile("theirs.yaml");
  await type("\n# Read by me\n");
  await page.keyboard.press("Control+s");
  await until("the save", () => project.read(".sleepycode/tasks/theirs.yaml").includes("Read by me"));
  await until("trust in the user's task", async () => !(await pending()).includes(".sleepycode/tasks/mine.yaml"));
  expect((await pending()).sort()).toEqual([".mcp.json", ".sleepycode/tasks/theirs.yaml"]);
  await editor.command("View: Close All Editors");
  for (const path of [".sleepycode/plugins", ".sleepycode/tasks", ".mcp.json", "server.js"])
    fs.rmSync(project.path(path), { recursive: true });
  await project.run(["trust", "--revoke"]);
});

test("a worktree is made, merged with its uncommitted work, and removed", async () => {
  const { project } = editor;
  await show("Git Worktrees Dashboard", "Worktrees");
  await button("Worktrees", "New Worktree…");
  await editor.answer(/worktree's name/, "upgrade");
  await row("upgrade, nothing to merge").waitFor();
  const [{ folder }] = JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;
  writeFiles(folder, { "upgraded.txt": "new\n" });
  await row("upgrade, 1 uncommitted file").waitFor();
  await picture("worktrees");
  await click(/^upgrade,/);
  const diff = editor.page.locator(".multiDiffEditor");
  await diff.getByText("upgraded.txt").first().waitFor();
  await diff.locator(".editor.modified .view-line").getByText("new").waitFor();
  await editor.screenshot("worktree-diff");
  await menu(/^upgrade,/, "Merge");
  await editor.answer(/commit message/, "Upgrade it");
  await toast(/Merged upgrade/);
  expect(project.read("upgraded.txt")).toBe("new\n");
  await diff.waitFor({ state: "hidden" });
  await menu(/^upgrade, nothing to merge/, "Remove…");
  await editor.confirm("Yes");
  await gone(/^upgrade,/);
});

test("a thread that ends out of sight sends a native notification, as does the test command", async () => {
  await editor.command("SleepyCode: Test Notifications");
  await said("Notifications work.");
  let resolve;
  const answer = new Promise((settle) => (resolve = settle));
  editor.model.add(() => answer);
  await editor.openChat();
  await editor.newChat();
  await editor.ask("Slow work");
  await editor.chat.getByRole("button", { name: "Stop", exact: true }).waitFor();
  await editor.newChat();
  resolve(say("Done at last."));
  await said("SleepyCode: Slow work Finished.");
  expect(saidSoFar()).not.toContain("Delete the notes");
});

test("the smoke test passes, and fails once a part of the install is missing", async () => {
  const asked = editor.model.requests.length;
  await editor.command("SleepyCode: Run Smoke Test");
  await toast(/All \d+ checks passed/);
  await editor.screenshot("views-smoke");
  expect(editor.model.requests).toHaveLength(asked);

  const extensions = join(editor.project.userFolder, "code/extensions");
  const grammar = join(
    extensions,
    fs.readdirSync(extensions, { recursive: true, encoding: "utf8" }).find((path) => path.endsWith("bash.wasm.br")),
  );
  fs.renameSync(grammar, `${grammar}.away`);
  await editor.command("SleepyCode: Run Smoke Test");
  await toast(/checks failed/);
  await inEditor("FAILED Runs a command");
  fs.renameSync(`${grammar}.away`, grammar);
});

test("the index is shown and searched, and a hit opens at its symbol", async () => {
  await show("Repository Index & Search", "Repository Index");
  await button("Repository Index", "Rebuild");
  await row(/^Languages, .*typescript/i).waitFor();
  await picture("index");
  await click("Search…");
  await editor.page.getByPlaceholder("Words, or the name of a symbol").fill("total of invoices");
  await editor.page.locator(".quick-input-list").getByText("computeInvoiceTotal").waitFor();
  await editor.screenshot("views-index");
  await editor.pick("src/invoice.ts");
  await editor.page.getByText("Ln 3, Col 1").waitFor();
});

test("a symbol that no language server knows and a web page are attached", async () => {
  editor.project.write({ "tax.py": "RATE = 2\n\ndef levy_for(amount):\n    return amount * RATE\n" });
  const site = await startSite({ "/": "<h1>Thimble</h1>" });
  editor.model.add(say("Seen both."));
  // While VS Code moves the focus into the chat, a key press can be lost.
  await (await editor.openChat()).locator("#composer:focus").waitFor();
  await editor.ask(`See @symbol:levy_for and @url:${site.url}/ please`);
  await editor.chat.getByText("Seen both.").first().waitFor();
  const sent = JSON.stringify(editor.model.requests.at(-1).messages.at(-1));
  for (const part of ["tax.py:3-4", "return amount * RATE", "# Thimble"]) expect(sent).toContain(part);
});

test("Browser Preview opens by itself, follows the page and marks the click", async () => {
  const button = "position: absolute; left: 200px; top: 100px; width: 200px; height: 100px; font-size: 30px";
  editor.project.write({
    "page.html": `<title>Shop</title><h1>Shop</h1><button style="${button}" onclick="document.title = '<i>Bought</i>'">Buy</button>`,
  });
  await editor.openChat();
  await editor.newChat();
  await editor.ask("/permissions open");
  await turn("Buy it", call("browser_navigate", { url: "page.html" }), call("browser_click", { selector: "button" }));
  const frame = await editor.webview("#preview");
  await frame.getByRole("heading", { name: "<i>Bought</i>" }).waitFor();
  const picture = frame.getByRole("img", { name: /^The page/ });
  const [page, cursor] = [
    await picture.boundingBox(),
    await frame.getByRole("img", { name: "The last click" }).boundingBox(),
  ];
  const scale = Number(await picture.getAttribute("width")) / page.width;
  expect(await picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  expect((cursor.x + cursor.width / 2 - page.x) * scale).toBeCloseTo(300, -1);
  expect((cursor.y + cursor.height / 2 - page.y) * scale).toBeCloseTo(150, -1);
  await checkPage("browser", frame);
});
