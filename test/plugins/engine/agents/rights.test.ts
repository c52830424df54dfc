import fc from "fast-check";
import { expect, test } from "vitest";
import { isChecked, withTool } from "../../../../plugins/pages/page-agents/webview/tool-lists.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";

test("an agent's rights count the agent that it extends, and the user's settings", async () => {
  const home = { "settings.json": { approvalMode: "open", permissions: { deny: ["fetch_web"] } } };
  const agents = await (await tempProject({}, { home }).open()).workspace.get("agents");
  const words = async (file) =>
    (await agents.rightsOf({ prompt: "-", ...file })).rights.map(({ text }) => text).join(" ");
  const isReadOnly = async (file) => (await agents.rightsOf(file)).isReadOnly;

  expect(await words({ tools: ["read_file", "fetch_web"] })).toBe(
    "Can read files. Cannot edit files. Cannot run commands. Cannot use the web.",
  );
  expect(await words({ editPaths: ["docs/**"], approval: "ask" })).toMatch(
    /only files that match docs\/\*\*\..*a command can change any file.*Ask first/,
  );
  expect(await words({ extends: "plan", tools: ["*"] })).toContain("Cannot edit files. Cannot run commands.");
  for (const name of ["plan", "explorer", "research"]) expect(await isReadOnly(name), name).toBe(true);
  for (const tools of [["mcp__github__*"], ["git_*"], ["browser_click"], ["run_tests"], ["verify"], ["apply_patch"]])
    expect(await isReadOnly({ prompt: "-", tools }), String(tools)).toBe(false);
  for (const { name, file } of await agents.templates()) expect(await isReadOnly(file), name).toBe(name === "reader");
});

test("a tool's checkbox changes that tool and no other", () => {
  const known = ["read_file", "search_text", "search_files", "git_log", "mcp__*"];
  const list = fc.option(fc.subarray([...known, "*", "search_*", "*_file*", "GIT_LOG"]), { nil: undefined });
  fc.assert(
    fc.property(list, list, fc.constantFrom(...known), fc.boolean(), (tools, disallowedTools, name, isOn) => {
      const before = { tools, disallowedTools };
      const after = withTool(before, name, isOn, known);
      expect(known.map((each) => isChecked(after, each))).toEqual(
        known.map((each) => (each === name ? isOn : isChecked(before, each))),
      );
    }),
    runs(20, 1000),
  );
});
