import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { window } from "vscode";
import type { PluginContext } from "#kernel/api";
import { type AgentListing, AGENTS } from "#kernel/contracts/agents";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Row } from "#kernel/contracts/editor-kit";

export function activate(context: PluginContext): void {
  const [ui, kit] = [context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  const use = async (name: string): Promise<void> => {
    await ui.runCommand(["agent", name], { quiet: true });
    await ui.compose({ text: "" });
  };
  const rowOf = ({ name, description, source, path, mode, model, tools }: AgentListing): Row => ({
    label: name,
    description,
    tooltip: [description, model && `Model: ${model}`, tools && `Tools: ${tools.join(", ")}`, path]
      .filter(Boolean)
      .join("\n"),
    icon: mode === "subagent" ? "type-hierarchy-sub" : "hubot",
    // An edit to a built-in file would be lost at the next update.
    open: async () =>
      source === "built-in" ? kit.showText(basename(path), await readFile(path, "utf8")) : kit.openFile(path),
    verbs: { use: mode !== "subagent" && (() => use(name)) },
  });
  const view = kit.tree(async (workspace) => {
    const { items, problems } = await (await workspace.get(AGENTS)).list();
    const own = items.filter(({ source }) => source !== "built-in").map(rowOf);
    const builtIn = items.filter(({ source }) => source === "built-in").map(rowOf);
    return {
      rows: [...own, { label: "Built in", icon: "package", children: builtIn, expanded: !own.length }],
      problems,
    };
  });
  context.bind(EDITOR_VIEWS, "agents", view);
  context.bind(EDITOR_ACTIONS, "agentsView.show", () => kit.reveal("agents"));
  context.bind(EDITOR_ACTIONS, "agentsView.new", async () => {
    const name = await window.showInputBox({ prompt: "The agent's name" });
    if (name) await kit.perform("agents", "new", name);
  });
}
