import { Disposable, type ExtensionContext, Uri, window, workspace as editor } from "vscode";
import { messageOf, SleepyError } from "#kernel/api";
import type { AgentSaves } from "#kernel/contracts/editor";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { CHAT_VIEW, ChatView } from "./chat-view.ts";
import { Chat } from "./chat.ts";
import { consentOnSave } from "./consent.ts";
import { plainNotice } from "./dialogs.ts";
import { ChatMemory } from "./memory.ts";
import { PROPOSAL_SCHEME, Proposals } from "./proposals.ts";
import type { Blocker } from "./protocol.ts";
import { SECTION, workspaceValues, writeThrough } from "./settings.ts";

export const BLOCKERS: Record<Blocker, { problem: string; command: string }> = {
  "no-folder": { problem: "SleepyCode works in a folder. Open one first.", command: "vscode.openFolder" },
  restricted: { problem: "SleepyCode is off in Restricted Mode.", command: "workbench.trust.manage" },
};

export function report(error: unknown): void {
  void window.showErrorMessage(plainNotice(messageOf(error)));
}

/** What one VS Code window has of SleepyCode: its folder and its chat, each opened on first use. */
export class EditorWindow {
  readonly view: ChatView;
  private readonly proposals = new Proposals();
  private readonly disposables: Disposable[];
  private settingsWritten: Promise<void> = Promise.resolve();
  private openedWorkspace: Promise<Workspace> | undefined;
  private openedChat: Promise<Chat> | undefined;

  constructor(
    private readonly host: Host,
    private readonly extension: ExtensionContext,
    private readonly agentSaves: AgentSaves,
  ) {
    this.view = new ChatView(Uri.joinPath(extension.extensionUri, "webview"));
    const start = (): void => void this.start().catch(report);
    this.disposables = [
      window.registerWebviewViewProvider(CHAT_VIEW, this.view, { webviewOptions: { retainContextWhenHidden: true } }),
      editor.registerTextDocumentContentProvider(PROPOSAL_SCHEME, this.proposals),
      editor.onDidGrantWorkspaceTrust(start),
      editor.onDidChangeWorkspaceFolders(start),
      editor.onDidChangeConfiguration((change) => change.affectsConfiguration(SECTION) && this.syncSettings()),
      extension.secrets.onDidChange(() => void this.openedChat?.then((chat) => chat.refresh()).catch(report)),
    ];
    this.syncSettings();
    start();
  }

  get blocker(): Blocker | undefined {
    if (!this.folder) return "no-folder";
    return editor.isTrusted ? undefined : "restricted";
  }

  chat(): Promise<Chat> {
    const memory = new ChatMemory(this.extension.workspaceState);
    this.openedChat ??= this.workspace()
      .then((workspace) => Chat.open(workspace, this.view, memory, this.proposals))
      .catch((error: unknown) => {
        this.openedChat = undefined;
        throw error;
      });
    return this.openedChat;
  }

  /** Fills a page that has just loaded. */
  async draw(): Promise<void> {
    if (this.blocker) return this.view.reset([{ type: "blocked", by: this.blocker }]);
    const chat = await this.chat();
    chat.draw();
    await chat.refresh();
  }

  async dispose(): Promise<void> {
    Disposable.from(...this.disposables).dispose();
    (await this.openedChat?.catch(() => undefined))?.dispose();
  }

  private get folder(): Uri | undefined {
    return editor.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri;
  }

  private async start(): Promise<void> {
    if (this.blocker) return;
    await this.workspace();
    if (this.view.isListening && !this.openedChat) await this.draw();
  }

  private async workspace(): Promise<Workspace> {
    const { blocker, folder } = this;
    if (blocker || !folder)
      throw new SleepyError({ code: "usage.no-workspace", problem: BLOCKERS[blocker ?? "no-folder"].problem });
    await this.settingsWritten;
    return (this.openedWorkspace ??= this.openWorkspace(folder));
  }

  private async openWorkspace(folder: Uri): Promise<Workspace> {
    const path = Uri.joinPath(folder, ".vscode", "settings.json").fsPath;
    const workspace = await this.host.openWorkspace(folder.fsPath, {
      untrustedSettings: () => ({ path, values: workspaceValues(this.host, folder) }),
    });
    const watch = (): void => void workspace.find(LIVE_RELOAD).catch(report);
    watch();
    this.disposables.push(new Disposable(workspace.onReload(watch)), consentOnSave(workspace, this.agentSaves, report));
    return workspace;
  }

  private syncSettings(): void {
    const opened = this.openedWorkspace;
    this.settingsWritten = this.settingsWritten
      .then(() => writeThrough(this.host, this.extension.globalStorageUri, report))
      .catch(report)
      .then(async () => (await opened)?.reload())
      .catch(report);
  }
}
