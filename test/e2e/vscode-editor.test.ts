// Questions, edits and ghost text at the cursor, and the choice of folder, in the packaged extension.
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say } from "../support/model-server.ts";
import { writeFiles } from "../support/project.ts";
import { until, useEditor } from "../support/vscode.ts";

const GREETING = "function greet(name) {\r\n  return name;\r\n}\r\n";

const editor = useEditor({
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
  await proposeEdit("  return 2;");
  await editor.page.locator('.tab[data-resource-name="greet.js"]').first().click();
  await editor.page.keyboard.insertText("mine");
  await editor.command("SleepyCode: Accept Diff");
  await toast(/selected text has changed/);
  await editor.command("SleepyCode: Reject Diff");
  await editor.command("File: Revert File");
  await editor.command("Notifications: Clear All Notifications");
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
