// Questions, edits and ghost text at the cursor, a plugin's icons, views and actions, and the choice of folder.
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, together } from "../support/model-server.ts";
import { writeFiles } from "../support/project.ts";
import { storeThread, until, useEditor } from "../support/vscode.ts";

const GREETING = "function greet(name) {\r\n  return name;\r\n}\r\n";

const GARDEN_MANIFEST = {
  id: "garden",
  apiVersion: 1,
  main: "index.mjs",
  contributes: {
    tools: [
      {
        name: "list_plants",
        icon: "squirrel",
        view: { type: "table", from: "plants", columns: [{ key: "name", title: "Plant" }, { key: "days" }] },
      },
      { name: "find_weeds", icon: "no-such-icon", view: { type: "files" }, run: ["echo", "greet.js:2: a weed"] },
      { name: "count_seeds", icon: "beaker", view: { type: "table" }, run: ["echo", "not a table"] },
      { name: "dig", icon: "flame", run: ["echo", "dug"] },
      { name: "water", icon: "beaker" },
    ].map((tool) => ({ ...tool, description: "Tends the garden", input: { type: "object" } })),
    commands: [
      { name: "garden status", description: "Show the garden", surfaces: ["slash"] },
      { name: "garden fill", description: "Fill a can", surfaces: ["slash"], arguments: [{ name: "can" }] },
      { name: "garden serve", description: "Run the sprinkler", surfaces: ["cli"] },
    ],
  },
};
const GARDEN_CODE = `
const actions = [
  { label: "Fill <b>the can</b>", command: ["garden", "fill", "big can"] },
  { label: "Start the sprinkler", command: ["garden", "serve"] },
];
export function activate(context) {
  const tool = (name, execute) =>
    context.bind("tools", name, { prepare: () => ({ title: name, effects: [], execute }) });
  const plants = [{ name: "<i>Fern</i>", days: 3 }, { name: "Cactus", days: 30 }];
  tool("list_plants", async () => ({ text: "Two plants.", details: { plants } }));
  tool("water", async ({ run }) => {
    run.log.append({ type: "notice", level: "warning", text: "The can is empty.", actions });
    return { text: "Watered." };
  });
  context.bind("commands", "garden status", async () => ({ text: "The soil is dry.", actions }));
  context.bind("commands", "garden fill", async ({ args }) => ({ text: \`Filled \${JSON.stringify(args)}.\` }));
  context.bind("commands", "garden serve", async () => ({ text: "The sprinkler ran." }));
}`;

const editor = useEditor({
  home: {
    "settings.json": { permissions: { allow: ["list_plants", "find_weeds", "count_seeds", "water"], deny: ["dig"] } },
    "plugins/garden/plugin.yaml": GARDEN_MANIFEST,
    "plugins/garden/index.mjs": GARDEN_CODE,
  },
  settings: { "editor.quickSuggestions": { other: "off" }, "sleepycode.autocompleteDebounceMs": 600 },
  files: {
    "tsconfig.json": {},
    "broken.ts": 'export const count: number = "three";\n',
    "greet.js": GREETING,
    "draft.txt": "",
    ".env": "TOKEN=not-for-the-model\n",
  },
});
const shown = (text) => editor.chat.locator(".log").getByText(text).first().waitFor();
const toast = (text) => editor.page.locator(".notifications-toasts").getByText(text).first().waitFor();
const lastPrompt = () => JSON.stringify(editor.model.requests.at(-1).messages.at(-1).content);
const diff = () => editor.page.locator(".monaco-diff-editor .line-insert").first();
const ghost = () => editor.page.locator(".ghost-text-decoration, .ghost-text").first();

async function press(...keys) {
  for (const key of keys) await editor.page.keyboard.press(key);
}

async function selectSecondLine() {
  await editor.openFile("greet.js");
  await press("Control+Home", "ArrowDown", "Shift+End");
}

async function proposeEdit(code) {
  editor.model.add(say(`<NEW_CODE>${code}</NEW_CODE>`));
  await selectSecondLine();
  await press("Control+Alt+k");
  await editor.answer(/How should the selection change/, "Be polite");
  await diff().waitFor({ state: "attached" });
}

/** The names that the agent's list_directory gives. */
async function listedByAgent(answer) {
  editor.model.add(call("list_directory", { path: "." }), say(answer));
  await editor.ask("What is here?");
  await shown(answer);
  await editor.chat.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  return editor.model.lastToolResult();
}

test("asks about a selection and explains a file, opening the chat by itself", async () => {
  editor.model.add(say("It returns the name."), say("It greets."));
  await selectSecondLine();
  await editor.command("SleepyCode: Ask About Selection");
  await editor.answer(/Ask about the selection/, "What is returned?");
  editor.chat = await editor.webview("#composer");
  await shown("It returns the name.");
  expect(lastPrompt()).toMatch(/return name[^]*What is returned\?/);
  expect(lastPrompt()).not.toContain("function greet");
  await editor.openFile("greet.js");
  await editor.command("SleepyCode: Explain This File");
  await shown("It greets.");
  expect(lastPrompt()).toContain("function greet");
});

test("Reset Conversation leaves the model none of the old one", async () => {
  await editor.command("SleepyCode: Reset Conversation");
  await editor.chat.locator(".home").waitFor();
  editor.model.add(say("Afresh."));
  await editor.ask("Again");
  await shown("Afresh.");
  expect(JSON.stringify(editor.model.requests.at(-1).messages)).not.toContain("It greets.");
  expect(editor.project.logs()).toHaveLength(2);
});

test("the light bulb sends a real TypeScript error to be fixed", async () => {
  const { model, page } = editor;
  model.add(say("Use a number."));
  await editor.openFile("broken.ts");
  await page.locator(".squiggly-error").waitFor();
  await press("Control+Home", "F8", "Escape", "Control+.");
  await page.locator(".action-widget").getByText("Fix with SleepyCode").waitFor();
  await press("Enter");
  await shown("Use a number.");
  expect(lastPrompt()).toMatch(/Line 1: Error: Type 'string' is not assignable[^]*three[^]*Fix the cause/);
  await selectSecondLine();
  await editor.command("SleepyCode: Fix This Problem");
  await toast(/no error or warning on this line/);
  await editor.command("Notifications: Clear All Notifications");
});

test("an edit of the selection is rejected, or accepted after typing elsewhere, with the file's line endings", async () => {
  const { page, project } = editor;
  await proposeEdit("  return 1;");
  expect(lastPrompt()).toMatch(/<SELECTION>  return name;<\/SELECTION>[^]*Be polite/);
  await press("Control+Alt+n");
  await diff().waitFor({ state: "detached" });

  await proposeEdit("  const word = 'Hello ';\n  return word + name;");
  await editor.screenshot("selection-edit");
  await page.locator('.tab[data-resource-name="greet.js"]').first().click();
  await press("Control+Home");
  await page.keyboard.insertText("/* top */ ");
  await editor.command("SleepyCode: Accept Diff");
  await page.getByRole("tab", { name: /suggested edit/ }).waitFor({ state: "detached" });
  expect(project.read("greet.js")).toBe(GREETING);
  await editor.command("File: Save");
  const wanted = `/* top */ ${GREETING.replace("return name", "const word = 'Hello ';\r\n  return word + name")}`;
  await expect.poll(() => project.read("greet.js"), { timeout: 60_000 }).toBe(wanted);
});

test("an edit is not applied over a selection that has changed since", async () => {
  const saved = editor.project.read("greet.js");
  await proposeEdit("  return 2;");
  await editor.page.locator('.tab[data-resource-name="greet.js"]').first().click();
  await editor.page.keyboard.insertText("mine");
  await editor.command("SleepyCode: Accept Diff");
  await toast(/selected text has changed/);
  await editor.command("SleepyCode: Reject Diff");
  await editor.page.getByRole("tab", { name: /suggested edit/ }).waitFor({ state: "detached" });
  expect(editor.project.read("greet.js")).toBe(saved);
  // Saving shows the document's exact text, which has the user's typing and nothing of the edit.
  await editor.command("File: Save");
  const typed = saved.replace("  const word = 'Hello ';", "mine");
  expect(typed).not.toBe(saved);
  await expect.poll(() => editor.project.read("greet.js"), { timeout: 60_000 }).toBe(typed);
  await editor.command("Notifications: Clear All Notifications");
});

test("a refusal is shown as a message, and a suggested edit is refined and indented like the file", async () => {
  const { model, page, project } = editor;
  const original = "function pad() {\r\n\treturn 1;\r\n}\r\n";
  project.write({ "pad.js": original });
  async function instruct(prompt, instruction, reply) {
    model.add(reply);
    await press("Control+Alt+k");
    await editor.answer(prompt, instruction);
  }
  await editor.openFile("pad.js");
  await press("Control+Home", "ArrowDown", "End", "Shift+Home");
  await instruct(/the selection change/, "Do harm", say("I'm sorry, but I can't help with that."));
  await toast(/I'm sorry, but I can't help/);
  expect(await page.getByRole("tab", { name: /suggested edit/ }).count()).toBe(0);
  await editor.screenshot("selection-refusal");

  await instruct(/the selection change/, "Return two", say("<NEW_CODE>\treturn 2;</NEW_CODE>"));
  await diff().waitFor({ state: "attached" });
  await instruct(/the suggested edit change/, "Only if ready", say("```js\nif (ready) {\n    return 2;\n}\n```"));
  await page.locator(".editor.modified").getByText("ready").first().waitFor();
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/Return two.*return 2;.*Only if ready/);
  await editor.screenshot("selection-refined");
  await press("Control+Alt+y");
  await page.getByRole("tab", { name: /suggested edit/ }).waitFor({ state: "detached" });
  await page.locator('.tab.active.dirty[data-resource-name="pad.js"]').waitFor();
  await editor.command("File: Save");
  const wanted = original.replace("return 1;", "if (ready) {\r\n\t\treturn 2;\r\n\t}");
  await expect.poll(() => project.read("pad.js"), { timeout: 60_000 }).toBe(wanted);
  await editor.command("Notifications: Clear All Notifications");
});

test("a suggested edit does not take the editor from a user who has gone on typing", async () => {
  const { model, page } = editor;
  const asked = model.requests.length;
  let answer;
  const typed = new Promise((resolve) => (answer = resolve));
  model.add(() => typed.then(() => say("<NEW_CODE>if (done) {</NEW_CODE>")));
  await editor.openFile("pad.js");
  await press("Control+Home", "ArrowDown", "Control+Alt+k");
  await editor.answer(/the selection change/, "Rename it");
  await until("the request", () => model.requests.length > asked);
  await press("Control+End");
  await page.keyboard.type("// 1");
  await editor.command("File: Save");
  await until("the typing", () => editor.project.read("pad.js").endsWith("// 1"));
  answer();
  await toast("The suggested edit is ready.");
  expect(await page.getByRole("tab", { name: /suggested edit/ }).count()).toBe(0);
  await page.getByRole("button", { name: "Show Diff" }).click();
  await diff().waitFor({ state: "attached" });
  await editor.command("SleepyCode: Reject Diff");
  await page.getByRole("tab", { name: /suggested edit/ }).waitFor({ state: "detached" });
});

test("ghost text comes once it is switched on, after a pause in typing, and never in a credential file", async () => {
  const { model, page, project } = editor;
  const asked = model.requests.length;
  await editor.openFile("draft.txt");
  await page.keyboard.type("one ");
  await editor.command("Trigger Inline Suggestion");
  await editor.command("SleepyCode: Toggle Inline Completions");
  await page.locator(".statusbar").getByText("Completions", { exact: true }).waitFor();
  await editor.openFile(".env");
  await page.keyboard.type("KEY=");
  await editor.command("Trigger Inline Suggestion");
  await editor.command("File: Revert File");
  await editor.openFile("draft.txt");
  expect(model.requests).toHaveLength(asked);

  const onlyAtEnd = ({ body }) => say(body.messages.at(-1).content.includes("three <CURSOR>") ? "four five" : " ");
  model.add(...Array(10).fill(onlyAtEnd));
  await press("Control+End");
  await page.keyboard.type("two three ", { delay: 20 });
  await ghost().waitFor();
  expect(model.requests.length - asked).toBeLessThan(5);
  await press("Tab");
  await editor.command("SleepyCode: Toggle Inline Completions");
  await page.locator(".statusbar").getByText("Completions", { exact: true }).waitFor({ state: "detached" });
  await editor.command("File: Save");
  await until("the accepted text", () => project.read("draft.txt") === "one two three four five");
  expect(JSON.stringify(model.requests)).not.toContain("not-for-the-model");
  model.forget();
});

test("a plugin's tools have their own icons and views, also when refused and after a reload", async () => {
  const { model, page } = editor;
  const row = (tool) => editor.chat.locator(`[data-tool=${tool}]`);
  const glyphOf = (icon) => icon.evaluate((element) => getComputedStyle(element, "::before").content);
  await editor.openChat();
  await editor.newChat();
  const tools = ["list_plants", "find_weeds", "count_seeds", "dig"];
  const builtIn = [call("search_text", { pattern: "greet" }), call("read_file", { path: "broken.ts" })];
  model.add(together(...tools.map((name) => call(name, {})), ...builtIn), say("The garden is fine."));
  await editor.ask("Tend the garden");
  await shown("The garden is fine.");
  await editor.reload();
  const chat = await editor.openChat();
  await chat.getByRole("button", { name: /^6 steps/ }).click();
  for (const tool of ["list_plants", "search_text", "read_file"]) await row(tool).locator("> button").click();
  for (const tool of ["find_weeds", "count_seeds"]) await row(tool).locator("> button").click();

  await row("list_plants").locator(".codicon-squirrel").waitFor();
  await row("dig").locator(".codicon-flame").waitFor();
  expect(await row("dig").getAttribute("data-status")).toBe("denied");
  const unknown = row("find_weeds").locator(".tool-icon");
  const fallback = await glyphOf(unknown);
  await unknown.evaluate((icon) => (icon.className = "codicon codicon-tools"));
  expect(fallback).toBe(await glyphOf(row("find_weeds").locator(".codicon-tools")));

  expect(await row("list_plants").locator("tr").allInnerTexts()).toEqual([
    "Plant\tdays",
    "<i>Fern</i>\t3",
    "Cactus\t30",
  ]);
  expect(await row("count_seeds").locator("pre").innerText()).toBe("not a table");
  await row("read_file").locator(".hljs-keyword").first().waitFor();
  await row("search_text").getByRole("button", { name: "greet.js:1" }).waitFor();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  await editor.screenshot("tool-views", ".part.auxiliarybar");
  await row("find_weeds").getByRole("button", { name: "greet.js:2", exact: true }).click();
  await page.getByText("Ln 2, Col 1").waitFor();
});

test("actions are buttons that run their commands, and a terminal command is only offered to copy", async () => {
  const { model, page, project } = editor;
  const chat = await editor.openChat();
  await editor.newChat();
  const fill = (place) => chat.locator(place).getByRole("button", { name: "Fill <b>the can</b>" });
  model.add(call("water", {}), say("Watered them."));
  await editor.ask("Water the plants");
  await fill(".row-notice").waitFor();
  await shown("Watered them.");
  await editor.ask("/garden status");
  await fill(".command-result").dblclick();
  await shown('Filled ["big can"].');
  expect(await chat.getByRole("button", { name: "Start the sprinkler" }).count()).toBe(0);
  await chat.getByRole("button", { name: "Copy sleepycode garden serve" }).last().click();
  await until(
    "the copy",
    async () => (await page.evaluate("navigator.clipboard.readText()")) === "sleepycode garden serve",
  );
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  expect(await chat.getByText('Filled ["big can"].').count()).toBe(1);
  await editor.screenshot("actions", ".part.auxiliarybar");

  // The last release logged an error's command with no label, and no icon for an MCP tool.
  const error = { code: "garden.dry", problem: "The soil is too dry.", command: "garden fill old" };
  const mcpCall = { id: "old", name: "mcp__shed__open", arguments: "{}" };
  const { id } = await storeThread(project, 0, [
    { type: "user", text: "An old thread" },
    { type: "assistant", text: "", calls: [mcpCall], finish: "stop", model: "scripted" },
    { type: "tool-result", callId: "old", tool: mcpCall.name, status: "done", text: "Open." },
    { type: "run-end", status: "failed", error },
  ]);
  await editor.ask(`/threads open ${id}`);
  await chat.locator("[data-tool=mcp__shed__open] .codicon-plug").waitFor();
  await chat.locator(".error").getByRole("button", { name: "Run /garden fill old" }).click();
  await shown('Filled ["old"].');
  await editor.newChat();
});

test("a window with two roots works in the chosen one, also after a reload", async () => {
  const { project } = editor;
  const [second, file] = [join(project.userFolder, "second"), join(project.userFolder, "both.code-workspace")];
  writeFiles(project.userFolder, {
    "second/other.txt": "",
    "both.code-workspace": { folders: [{ path: project.root }, { path: second }] },
  });
  await editor.visit(`workspace=${encodeURIComponent(file)}`);
  await editor.openChat();
  expect(await listedByAgent("The first.")).toContain("greet.js");
  await editor.command("SleepyCode: Select Workspace");
  await editor.pick("second");
  await editor.page.locator(".statusbar").getByText("SleepyCode: second").waitFor();
  await editor.chat.locator(".home").waitFor();
  expect(await listedByAgent("The second.")).toContain("other.txt");
  await editor.reload();
  await editor.openChat();
  await shown("The second.");
});

test("a window with no folder offers a working directory", async () => {
  const { page, project } = editor;
  await editor.visit("ew=true");
  await editor.command("SleepyCode: Open Chat");
  await (await editor.webview("main.welcome")).getByRole("button", { name: "Set Working Directory" }).click();
  await page.locator(".quick-input-list").getByText("second").waitFor();
  await page.locator(".quick-input-box input").fill(`${project.root}/`);
  await page.locator(".quick-input-list").getByText(".git", { exact: true }).waitFor();
  await page.locator(".quick-input-widget").getByRole("button", { name: "Work Here" }).click();
  editor.chat = await editor.webview("#composer");
  expect(await listedByAgent("The chosen one.")).toContain("greet.js");
});
