import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { window } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { type AgentListing, AGENTS } from "#kernel/contracts/agents";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS, type EditorUi, type Tree } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";

@injectable()
class AgentsView {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  show(): Promise<void> {
    return this.kit.reveal("agents");
  }

  async create(): Promise<void> {
    const name = await window.showInputBox({ prompt: "Enter the agent's name" });
    if (name) await this.kit.perform("agents", "new", name);
  }

  private async rows(workspace: Workspace): Promise<Rows> {
    const { items, problems } = await (await workspace.get(AGENTS)).list();
    const own = items.filter(({ source }) => source !== "built-in").map((agent) => this.rowOf(agent));
    const builtIn = items.filter(({ source }) => source === "built-in").map((agent) => this.rowOf(agent));
    return {
      rows: [...own, { label: "Built in", icon: "package", children: builtIn, expanded: !own.length }],
      problems,
    };
  }

  private rowOf({ name, description, source, path, mode, model, tools }: AgentListing): Row {
    return {
      label: name,
      description,
      tooltip: [description, model && `Model: ${model}`, tools && `Tools: ${tools.join(", ")}`, path]
        .filter(Boolean)
        .join("\n"),
      icon: mode === "subagent" ? "type-hierarchy-sub" : "hubot",
      // An edit to a built-in file would be lost at the next update.
      open: async () =>
        source === "built-in"
          ? this.ui.showText(basename(path), await readFile(path, "utf8"))
          : this.kit.openFile(path),
      verbs: { use: mode !== "subagent" && (() => this.use(name)) },
    };
  }

  private async use(name: string): Promise<void> {
    await this.ui.runCommand(["agent", name], { quiet: true });
    await this.ui.compose({ text: "" });
  }
}

export function activate(context: PluginContext): void {
  const view = context.create(AgentsView);
  context.bind(EDITOR_VIEWS, "agents", view);
  context.bind(EDITOR_ACTIONS, "agentsView.show", () => view.show());
  context.bind(EDITOR_ACTIONS, "agentsView.new", () => view.create());
}
