import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import {
  commands,
  Disposable,
  type ExtensionContext,
  Uri,
  ViewColumn,
  type WebviewPanel,
  type WebviewView,
  window,
  workspace as editor,
} from "vscode";
import { inject, injectable, Listeners, SleepyError } from "#kernel/api";
import { AGENT_SAVES, type AgentSaves } from "#kernel/contracts/editor";
import type { ThreadEvent } from "#kernel/contracts/events";
import { EXTENSION_CONTEXT, LIVE_RELOAD } from "#kernel/contracts/front-ends";
import { HOST, type Host, type Scope, type Workspace } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";
import type { Chat } from "../chat/chat.ts";
import { trustOnSave } from "./trust-on-save.ts";
import { BLOCKERS } from "./blockers.ts";
import { Notifications } from "./notifications.ts";
import type { Folder } from "../chat/folder.ts";
import { editorId } from "../ids.ts";
import { loadPage, Page } from "../chat/page.ts";
import type { Blocker, FromPage } from "#kernel/contracts/chat";
import { SECTION, withdrawOutdated, workspaceValues, writeThrough } from "./settings.ts";

const TAB = editorId("thread");
const KEEP_PAGE = { retainContextWhenHidden: true };
const [LAST_THREAD, CHOSEN_FOLDER] = ["v1.thread", "v1.folder"];

/** SleepyCode's state in one VS Code window: its folder and its chats, each opened on first use. */
@injectable()
export class EditorWindow {
  readonly changes = new Listeners();
  readonly threadEvents = new Listeners<{ session: Session; event: ThreadEvent }>();
  readonly notifications = new Notifications(
    () => this.scope,
    async () => (await this.chat()).session.thread.id,
  );
  readonly assets: Uri;
  readonly sidebar: Page;
  /** Set once a chat has been opened. */
  openFolder: Folder | undefined;
  private readonly pages = new Set<Page>();
  private lastUsed: Page;
  private readonly disposables: Disposable[];
  /** Pages whose chat could not open, for example because a plugin is disabled. Each reload tries them again. */
  private readonly undrawn = new Set<Page>();
  /** The folder, or the blocker, that the pages show. */
  private drawnFor: string | undefined;
  private settingsWritten: Promise<void> = Promise.resolve();
  private opened:
    | {
        root: string;
        workspace: Promise<Workspace>;
        ready?: Workspace;
        folder?: Promise<Folder>;
        disposables: Disposable[];
      }
    | undefined;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext,
    @inject(AGENT_SAVES) private readonly agentSaves: AgentSaves,
  ) {
    const { workspaceState } = extension;
    this.assets = Uri.joinPath(extension.extensionUri, "webview");
    const showSidebar = (preserveFocus: boolean): unknown =>
      commands.executeCommand(`${editorId("chat")}.focus`, { preserveFocus });
    this.sidebar = this.lastUsed = new Page(showSidebar, {
      key: "new",
      thread: () => workspaceState.get(LAST_THREAD),
      shows: (id) => workspaceState.update(LAST_THREAD, id),
    });
    const start = (): void => void this.followRoot().catch(this.notifications.report);
    this.disposables = [
      window.registerWebviewPanelSerializer(TAB, {
        deserializeWebviewPanel: async (panel, state?: { threadId?: string; place?: string }) =>
          void this.fillTab(panel, state?.threadId, state?.place),
      }),
      editor.onDidGrantWorkspaceTrust(start),
      editor.onDidChangeWorkspaceFolders(start),
      editor.onDidChangeConfiguration((change) => change.affectsConfiguration(SECTION) && this.syncSettings()),
      extension.secrets.onDidChange(() => {
        this.openFolder?.refreshChats();
        this.changes.tell();
      }),
      new Disposable(host.onReload(() => this.withdrawSettings())),
    ];
    this.syncSettings();
    this.withdrawSettings();
    start();
  }

  get blocker(): Blocker | undefined {
    if (!this.root) return "no-folder";
    return editor.isTrusted ? undefined : "restricted";
  }

  /** The workspace once it is open, and the host until then. */
  get scope(): Scope {
    return this.opened?.ready ?? this.host;
  }

  async workspace(): Promise<Workspace> {
    return (await this.open()).workspace;
  }

  async folder(): Promise<Folder> {
    const opened = await this.open();
    return (opened.folder ??= opened.workspace.then(async (workspace) => {
      const { Folder } = await import("../chat/folder.ts");
      const folder = new Folder(workspace, this.extension, this.sidebar, this.notifications.report);
      folder.conversations.changes.add(() => this.changes.tell());
      folder.conversations.events.add((news) => this.threadEvents.tell(news));
      return (this.openFolder = folder);
    }));
  }

  /** By default the chat that was used last, if it is still in view. */
  async chat(page: Page = this.lastUsed.visible ? this.lastUsed : this.sidebar): Promise<Chat> {
    return (await this.folder()).chatIn(page);
  }

  async useFolder(path: string): Promise<void> {
    if (this.openFolder?.conversations.runningHere.length)
      throw new SleepyError({
        code: "thread.busy",
        problem: "A thread is running in this folder.",
        next: "Stop the thread before you switch folders.",
      });
    await this.extension.workspaceState.update(CHOSEN_FOLDER, path);
    await this.followRoot();
  }

  fillSidebar(view: WebviewView): void {
    this.fill(this.sidebar, view);
  }

  openTab(threadId: string | undefined): Page {
    return this.fillTab(window.createWebviewPanel(TAB, "SleepyCode", ViewColumn.Active, KEEP_PAGE), threadId);
  }

  noteFocus(page: Page, focused: boolean, inUse = false): void {
    page.focused = focused;
    if (inUse) this.lastUsed = page;
    void commands.executeCommand(
      "setContext",
      "sleepycode.chatFocused",
      [...this.pages].some((each) => each.focused),
    );
  }

  /** Fills a page that has just loaded. */
  async draw(page: Page): Promise<void> {
    if (this.blocker) return page.reset([{ type: "blocked", by: this.blocker }]);
    const chat = await this.chat(page).catch((error: unknown) => {
      this.undrawn.add(page);
      throw error;
    });
    this.undrawn.delete(page);
    chat.draw();
    await chat.refresh();
  }

  async dispose(): Promise<void> {
    Disposable.from(...this.disposables).dispose();
    await this.close();
  }

  private get root(): Uri | undefined {
    const chosen = this.extension.workspaceState.get<string>(CHOSEN_FOLDER);
    const folders = (editor.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === "file");
    if (!chosen || !existsSync(chosen)) return folders[0];
    // A root that has left the workspace is no longer covered by the user's trust in it.
    const isOffered = !editor.workspaceFile || editor.getWorkspaceFolder(Uri.file(chosen));
    return isOffered ? Uri.file(chosen) : folders[0];
  }

  private async followRoot(): Promise<void> {
    void commands.executeCommand("setContext", "sleepycode.blocker", this.blocker);
    if (this.opened && this.opened.root !== this.root?.fsPath) await (await this.close())?.dispose();
    if (!this.blocker) await this.workspace();
    const wanted = this.blocker ?? this.root?.fsPath;
    const isNew = wanted !== this.drawnFor;
    this.drawnFor = wanted;
    if (isNew) for (const page of this.pages) if (page.isListening) await this.draw(page);
    this.changes.tell();
  }

  private fillTab(panel: WebviewPanel, threadId: string | undefined, key = `new-${randomUUID()}`): Page {
    // Even without the focus, a tab would cover the editor in its group.
    const page = new Page((preserveFocus) => preserveFocus || panel.reveal(), {
      key,
      isTab: true,
      thread: () => threadId,
      shows: (_, name) => page.frame && (panel.title = name.length > 32 ? `${name.slice(0, 31)}…` : name),
    });
    panel.iconPath = Uri.joinPath(this.extension.extensionUri, "plugins/vscode/ui-vscode/media/icon.png");
    panel.onDidDispose(() => void this.openFolder?.close(page).catch(this.notifications.report));
    this.fill(page, panel);
    return page;
  }

  private fill(page: Page, frame: WebviewView | WebviewPanel): void {
    page.frame = frame;
    this.pages.add(page);
    const handler = import("../chat/page-messages.ts");
    frame.webview.onDidReceiveMessage((message: FromPage) =>
      handler.then(({ handlePageMessage }) => handlePageMessage(this, page, message)).catch(this.notifications.report),
    );
    const onShown = "onDidChangeVisibility" in frame ? frame.onDidChangeVisibility : frame.onDidChangeViewState;
    onShown(() => this.openFolder?.noteSeenRuns());
    frame.onDidDispose(() => {
      if (page.frame !== frame) return;
      page.detach();
      this.pages.delete(page);
      this.undrawn.delete(page);
      this.noteFocus(page, false);
    });
    loadPage(frame.webview, this.assets, "ui-vscode");
  }

  private async open(): Promise<NonNullable<EditorWindow["opened"]>> {
    const { blocker, root } = this;
    if (blocker || !root)
      throw new SleepyError({ code: "usage.no-workspace", problem: BLOCKERS[blocker ?? "no-folder"].problem });
    await this.settingsWritten;
    const disposables: Disposable[] = [];
    return (this.opened ??= { root: root.fsPath, workspace: this.openWorkspace(root, disposables), disposables });
  }

  private async openWorkspace(root: Uri, disposables: Disposable[]): Promise<Workspace> {
    const path = Uri.joinPath(root, ".vscode", "settings.json").fsPath;
    const workspace = await this.host.openWorkspace(root.fsPath, {
      untrustedSettings: () => ({ path, values: workspaceValues(this.host, root) }),
    });
    if (this.opened?.disposables === disposables) this.opened.ready = workspace;
    const watch = (): void => void workspace.find(LIVE_RELOAD).catch(this.notifications.report);
    // The failure was reported when the page first loaded.
    const drawAgain = (): void => this.undrawn.forEach((page) => void this.draw(page).catch(() => undefined));
    watch();
    disposables.push(
      new Disposable(workspace.onReload(watch)),
      new Disposable(workspace.onReload(drawAgain)),
      new Disposable(workspace.onReload(() => this.changes.tell())),
      trustOnSave(workspace, this.agentSaves, this.notifications.report),
    );
    return workspace;
  }

  private async close(): Promise<Workspace | undefined> {
    const { opened, openFolder } = this;
    this.opened = this.openFolder = undefined;
    Disposable.from(...(opened?.disposables ?? [])).dispose();
    await openFolder?.dispose();
    return opened?.workspace.catch(() => undefined);
  }

  /** It fails while either settings file has errors or unsaved changes, and is tried again at the next reload. */
  private withdrawSettings(): void {
    void this.settingsWritten
      .then(() => withdrawOutdated(this.host, this.extension.globalStorageUri))
      .catch(() => undefined);
  }

  private syncSettings(): void {
    const opened = this.opened?.workspace;
    this.settingsWritten = this.settingsWritten
      .then(() => writeThrough(this.host, this.extension.globalStorageUri, this.notifications.report))
      .catch(this.notifications.report)
      .then(async () => (await opened)?.reload())
      .catch(this.notifications.report);
  }
}
