import { expect, test } from "vitest";
import { shownActions } from "../../../../plugins/vscode/ui-vscode/commands/shown-actions.ts";

const commands = [
  { name: "login" },
  { name: "tasks enable", surfaces: ["cli", "palette"] },
  { name: "tasks daemon", surfaces: ["cli"] },
];
const scope = { plugins: () => [{ state: "ready", manifest: { contributes: { commands } } }] };
const actions = (...lines) => ({ actions: lines.map((line) => ({ label: "Fix it", command: line.split(" ") })) });

test("only a command of the chat or the palette can be a button", () => {
  const shown = shownActions(scope, actions("login local", "tasks enable", "tasks daemon", "absent"));
  expect(shown.map(({ runnable }) => runnable)).toEqual([true, true, false, false]);
  expect(shown[2].line).toBe("sleepycode tasks daemon");
});

test("an error from an old log gets a label from its command", () => {
  expect(shownActions(scope, { command: "login local" })).toEqual([
    { label: "Run /login local", command: ["login", "local"], line: "/login local", runnable: true },
  ]);
});

test("several problems with the same fix have one button", () => {
  expect(shownActions(scope, actions("login"), {}, actions("login"))).toMatchObject([{ label: "Fix it" }]);
});

test("a label cannot reverse the direction of text", () => {
  expect(shownActions(scope, { actions: [{ label: "a\u202eb", command: ["login"] }] })[0].label).toBe("a\\u202eb");
});
