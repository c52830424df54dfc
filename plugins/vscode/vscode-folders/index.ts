import { basename } from "node:path";
import { StatusBarAlignment, window, workspace as editor } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";

async function selectWorkspace(ui: EditorUi): Promise<void> {
  const folder = await window.showWorkspaceFolderPick({ placeHolder: "Choose the folder that SleepyCode works in" });
  if (folder) await ui.useFolder(folder.uri.fsPath);
}

async function setWorkingDirectory(ui: EditorUi): Promise<void> {
  if (editor.workspaceFolders?.length) return selectWorkspace(ui);
  const options = { canSelectFiles: false, canSelectFolders: true, title: "Working Directory", openLabel: "Work Here" };
  const [folder] = (await window.showOpenDialog(options)) ?? [];
  if (folder) await ui.useFolder(folder.fsPath);
}

function showFolder(context: PluginContext, ui: EditorUi): Promise<void> {
  const status = window.createStatusBarItem("folder", StatusBarAlignment.Right);
  status.name = "SleepyCode Folder";
  status.command = "sleepycode.setWorkingDirectory";
  const follow = async (): Promise<void> => {
    const workspace = await ui.workspace().catch(() => undefined);
    if (!workspace || editor.workspaceFolders?.length === 1) return status.hide();
    status.text = `$(root-folder) SleepyCode: ${basename(workspace.root)}`;
    status.tooltip = `SleepyCode works in ${workspace.root}. Click to choose another folder.`;
    status.show();
  };
  context.onDispose(() => status.dispose());
  context.onDispose(ui.onChange(() => void follow()));
  return follow();
}

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  context.bind(EDITOR_STARTUP, "working-folder", () => showFolder(context, ui));
  context.bind(EDITOR_ACTIONS, "selectWorkspace", () => selectWorkspace(ui));
  context.bind(EDITOR_ACTIONS, "setWorkingDirectory", () => setWorkingDirectory(ui));
  context.bind(EDITOR_ACTIONS, "reload", async () => (await ui.workspace()).reload());
}
