// What the built engine gives the chat to draw a tool's calls.
import { expect, test } from "vitest";
import { readToolDisplays } from "../../../../kernel/contracts/chat-view.ts";
import { plugin, toolPlugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const tool = (name, more) => ({ name, description: name, input: { type: "object" }, run: ["echo"], ...more });

test("a tool has its own icon or its group's, and MCP tools have their source's", async () => {
  const contributes = {
    toolGroups: [{ name: "garden", description: "Garden", icon: "flame" }],
    tools: [tool("dig", { group: "garden" }), tool("sow", { group: "garden", icon: "zap", view: { type: "files" } })],
  };
  const { workspace } = await tempProject({}, { home: plugin("garden", { contributes }) }).open();
  const { declared, prefixes } = await readToolDisplays(workspace);
  expect(declared).toContainEqual({ name: "dig", icon: "flame" });
  expect(declared).toContainEqual({ name: "sow", icon: "zap", view: { type: "files" } });
  expect(prefixes).toEqual([{ prefix: "mcp__", icon: "plug" }]);
});

test("an invalid view is reported", async () => {
  const home = plugin("garden", { contributes: { tools: [tool("dig", { view: { type: "video" } })] } });
  const { workspace } = await tempProject({}, { home }).open();
  expect(JSON.stringify(await workspace.problems())).toMatch(/view.*type/);
});

test("only a tool from a tool source has its icon and view in the log", async () => {
  const source = `context.bind("toolSources", "shed", async () => [{
    name: "shed", description: "Shed", prefix: "shed_", icon: "home",
    tools: async () => [{
      data: { name: "shed_open", description: "Opens", input: { type: "object" }, view: { type: "markdown" } },
      load: async () => ({ prepare: () => ({ title: "Open", effects: [], execute: async () => ({ text: "Open." }) }) }),
    }],
  }]);`;
  const home = plugin("shed", { contributes: { toolSources: [{ name: "shed" }] } }, source);
  const use = await toolCaller(tempProject({ "a.txt": "a" }, { home }));
  expect((await use("shed_open", {})).display).toEqual({ icon: "home", view: { type: "markdown" } });
  expect((await use("read_file", { path: "a.txt" })).display).toBeUndefined();
});

test("the data of a view passes the output filters", async () => {
  const plan = '{ execute: async () => ({ text: "One.", details: { rows: [{ word: "hidden", count: 1 }] } }) }';
  const filter = 'context.bind("outputFilters", "hide", (text) => text.replaceAll("hidden", "***"));';
  const home = {
    ...toolPlugin("words", plan, { view: { type: "table", from: "rows" } }),
    ...plugin("hide", { contributes: { outputFilters: [{ name: "hide" }] } }, filter),
  };
  const use = await toolCaller(tempProject({}, { home }));
  expect((await use("words", {})).details).toEqual({ rows: [{ word: "***", count: 1 }] });
});
