import { existsSync } from "node:fs";
import { join } from "node:path";
import { commands, type ExtensionContext } from "vscode";
import { inject, injectable, messageOf, type PluginContext, recordOf, saveFile } from "#kernel/api";
import {
  EDITOR_ACTIONS,
  EDITOR_UI,
  EDITOR_VIEWS,
  type EditorText,
  type EditorUi,
  type Tree,
} from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST, type Host, type Workspace } from "#kernel/contracts/kernel";
import { assistantRows, safetyRows } from "./basics.ts";
import { serverRows } from "./mcp.ts";
import { profileRows } from "./profiles.ts";
import { providerRows } from "./providers.ts";
import type { Section } from "./section.ts";
import { settingText } from "./texts.ts";
import { pickTool, toolRows } from "./tools.ts";

const SECTIONS: [label: string, icon: string, rows: Section][] = [
  ["Providers", "plug", providerRows],
  ["Assistant", "hubot", assistantRows],
  ["Safety", "shield", safetyRows],
  ["Tool policy", "tools", toolRows],
  ["MCP servers", "server", serverRows],
  ["Execution profiles", "run-all", profileRows],
];

@injectable()
class SettingsView {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
    @inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  textOf(name: string): EditorText | undefined {
    return settingText(name, this.host, this.kit);
  }

  /** With no folder, or in Restricted Mode, the view has nothing to show. */
  show(): Promise<void> {
    return this.ui.workspace().then(
      () => this.kit.reveal("settings"),
      () => this.openAll(),
    );
  }

  async openAll(): Promise<void> {
    await commands.executeCommand("workbench.action.openSettings", `@ext:${this.extension.extension.id}`);
  }

  async openFile(): Promise<void> {
    const path = join(this.host.home, "settings.json");
    if (!existsSync(path)) await saveFile(path, "{\n}\n");
    await this.kit.openFile(path);
  }

  async configureTools(): Promise<void> {
    const { host, ui, kit } = this;
    await pickTool({ host, workspace: await ui.workspace(), ui, kit });
  }

  private async rows(workspace: Workspace): Promise<Rows> {
    const { host, ui, kit } = this;
    const sections = SECTIONS.map(async ([label, icon, read]): Promise<Row> => {
      const failed = (error: unknown): Partial<Row> => ({
        description: messageOf(error),
        tone: "error",
        children: kit.actionRows(recordOf(error)),
      });
      return { label, icon, ...(await read({ host, workspace, ui, kit }).catch(failed)) };
    });
    const usage = { label: "Usage & Billing", icon: "graph", open: () => commands.executeCommand("sleepycode.usage") };
    const rest = { label: "All settings", icon: "settings", open: () => this.openAll() };
    return { rows: [...(await Promise.all(sections)), usage, rest], problems: workspace.settings.problems };
  }
}

export function activate(context: PluginContext): void {
  const view = context.create(SettingsView);
  context.bind(EDITOR_VIEWS, "settings", view);
  context.bind(EDITOR_VIEWS, "settingText", { text: (name) => view.textOf(name) });
  context.bind(EDITOR_ACTIONS, "configureTools", () => view.configureTools());
  context.bind(EDITOR_ACTIONS, "openSettings", () => view.show());
  context.bind(EDITOR_ACTIONS, "settingsView.all", () => view.openAll());
  context.bind(EDITOR_ACTIONS, "settingsView.file", () => view.openFile());
}
