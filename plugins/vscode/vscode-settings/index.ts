import { existsSync } from "node:fs";
import { join } from "node:path";
import { commands, type ExtensionContext } from "vscode";
import { messageOf, type PluginContext, saveFile } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Row } from "#kernel/contracts/editor-kit";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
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

export function activate(context: PluginContext): void {
  const [host, ui, kit] = [context.get(HOST), context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  const { extension } = context.get(EXTENSION_CONTEXT) as ExtensionContext;
  const openAll = (): unknown => commands.executeCommand("workbench.action.openSettings", `@ext:${extension.id}`);
  const view = kit.tree(async (workspace) => {
    const sections = SECTIONS.map(async ([label, icon, read]): Promise<Row> => {
      const failed = (error: unknown): Partial<Row> => ({ description: messageOf(error), tone: "error" });
      return { label, icon, ...(await read({ host, workspace, ui, kit }).catch(failed)) };
    });
    const usage = { label: "Usage & Billing", icon: "graph", open: () => commands.executeCommand("sleepycode.usage") };
    const rest = { label: "All settings", icon: "settings", open: openAll };
    return { rows: [...(await Promise.all(sections)), usage, rest], problems: workspace.settings.problems };
  });
  context.bind(EDITOR_VIEWS, "settings", view);
  context.bind(EDITOR_VIEWS, "settingText", { text: (name) => settingText(name, host, kit) });
  context.bind(EDITOR_ACTIONS, "configureTools", async () =>
    pickTool({ host, workspace: await ui.workspace(), ui, kit }),
  );
  // With no folder, or in Restricted Mode, the view has nothing to show.
  context.bind(EDITOR_ACTIONS, "openSettings", () => ui.workspace().then(() => kit.reveal("settings"), openAll));
  context.bind(EDITOR_ACTIONS, "settingsView.all", openAll);
  context.bind(EDITOR_ACTIONS, "settingsView.file", async () => {
    const path = join(host.home, "settings.json");
    if (!existsSync(path)) await saveFile(path, "{\n}\n");
    await kit.openFile(path);
  });
}
