import { basename } from "node:path";
import { Disposable, StatusBarAlignment, window, workspace as editor } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";

@injectable()
class WorkingFolder {
  constructor(@inject(EDITOR_UI) private readonly ui: EditorUi) {}

  async selectWorkspace(): Promise<void> {
    const folder = await window.showWorkspaceFolderPick({ placeHolder: "Choose the folder that SleepyCode works in" });
    if (folder) await this.ui.useFolder(folder.uri.fsPath);
  }

  async setWorkingDirectory(): Promise<void> {
    if (editor.workspaceFolders?.length) return this.selectWorkspace();
    const options = {
      canSelectFiles: false,
      canSelectFolders: true,
      title: "Working Directory",
      openLabel: "Work Here",
    };
    const [folder] = (await window.showOpenDialog(options)) ?? [];
    if (folder) await this.ui.useFolder(folder.fsPath);
  }

  async reload(): Promise<void> {
    await (await this.ui.workspace()).reload();
  }

  showInStatusBar(): Disposable {
    const status = window.createStatusBarItem("folder", StatusBarAlignment.Right);
    status.name = "SleepyCode Folder";
    status.command = "sleepycode.setWorkingDirectory";
    const update = async (): Promise<void> => {
      const workspace = await this.ui.workspace().catch(() => undefined);
      if (!workspace || editor.workspaceFolders?.length === 1) return status.hide();
      status.text = `$(root-folder) SleepyCode: ${basename(workspace.root)}`;
      status.tooltip = `SleepyCode works in ${workspace.root}. Click to choose another folder.`;
      status.show();
    };
    void update();
    return Disposable.from(status, new Disposable(this.ui.onChange(() => void update())));
  }
}

export function activate(context: PluginContext): void {
  const folder = context.create(WorkingFolder);
  context.bind(EDITOR_STARTUP, "working-folder", () => {
    const status = folder.showInStatusBar();
    context.onDispose(() => status.dispose());
  });
  for (const name of ["selectWorkspace", "setWorkingDirectory", "reload"] as const)
    context.bind(EDITOR_ACTIONS, name, () => folder[name]());
}
