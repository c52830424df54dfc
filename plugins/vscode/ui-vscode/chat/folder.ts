import { join } from "node:path";
import { commands, Disposable, type ExtensionContext, window, workspace as editor } from "vscode";
import type { ThreadEvent } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";
import { THREADS } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { Chat, type ChatFolder } from "./chat.ts";
import { Conversations } from "./conversations.ts";
import { plainNotice } from "../window/dialogs.ts";
import { Decisions } from "./decisions.ts";
import { Drafts } from "./drafts.ts";
import { KeepRunning } from "./keep-running.ts";
import type { Page } from "./page.ts";
import { PROPOSAL_SCHEME, Proposals } from "./proposals.ts";
import { SeenRuns } from "./seen-runs.ts";
import { watchWaitingWorkers } from "./waiting-workers.ts";
import { Workspaces } from "./workspaces.ts";

const DEBOUNCE_MS = 100;

/** Opens the chats of one folder, and keeps them in step with the editor. */
export class Folder implements ChatFolder {
  readonly conversations: Conversations;
  readonly decisions = new Decisions();
  readonly drafts: Drafts;
  readonly proposals: Proposals;
  readonly keepRunning: KeepRunning;
  readonly selectionIds = new Map<string, string>();
  private readonly workspaces: Workspaces;
  private readonly seenRuns = new SeenRuns();
  private readonly opening = new Map<Page, Promise<Chat>>();
  private readonly chats = new Set<Chat>();
  private readonly disposables: Disposable[];
  private contextKeys = "";
  private watchingWorkers: Promise<Undo | void> | undefined;

  constructor(
    readonly workspace: Workspace,
    { globalStorageUri, globalState }: ExtensionContext,
    private readonly sidebar: Page,
    private readonly report: (error: unknown) => void,
  ) {
    this.workspaces = new Workspaces(workspace);
    this.conversations = new Conversations(this.workspaces, report);
    this.keepRunning = new KeepRunning(workspace, globalState, () => this.refreshChats());
    this.drafts = new Drafts(join(globalStorageUri.fsPath, "drafts", workspace.key), report);
    this.proposals = new Proposals(() => this.isWatchingChat);
    this.conversations.changes.add(() => this.followState());
    this.conversations.events.add(({ session, event }) => {
      this.notifyIfHidden(session, event).catch(report);
      if (event.type === "run-start" && this.conversations.runningHere.length) this.keepRunning.ask().catch(report);
    });
    let timer: NodeJS.Timeout | undefined;
    const editorMoved = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => this.eachChat((chat) => chat.postEditorContext()), DEBOUNCE_MS);
    };
    const reloaded = (): void => {
      this.workspaces.reloadOthers().catch(report);
      this.followState();
    };
    this.disposables = [
      new Disposable(workspace.onReload(reloaded)),
      window.onDidChangeWindowState(() => this.noteSeenRuns()),
      editor.registerTextDocumentContentProvider(PROPOSAL_SCHEME, this.proposals),
      window.onDidChangeActiveTextEditor(editorMoved),
      window.onDidChangeVisibleTextEditors(editorMoved),
      window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        // Only the user's own clicks and keys have a kind.
        if (kind !== undefined) this.selectionIds.delete(String(textEditor.document.uri));
        editorMoved();
      }),
      editor.onDidChangeTextDocument(({ document }) => document === window.activeTextEditor?.document && editorMoved()),
    ];
  }

  /** The keyboard is in a chat, and no message is being written there, which could be about the file in view. */
  get isWatchingChat(): boolean {
    return [...this.chats].some(
      ({ page, draftOwner }) => page.visible && page.focused && !this.drafts.of(draftOwner).text.trim(),
    );
  }

  chatIn(page: Page): Promise<Chat> {
    const known = this.opening.get(page);
    if (known) return known;
    const opened = Chat.open(this, page);
    this.opening.set(page, opened);
    opened.then(
      (chat) => {
        this.chats.add(chat);
        this.noteSeenRuns();
        // Not earlier, because the first chat may show the very run that waits.
        this.watchingWorkers ??= watchWaitingWorkers(
          this.workspace,
          ({ id, name }) => void (this.pagesShowing(id).length || this.offerToShow(id, name).catch(this.report)),
          this.report,
        ).catch(this.report);
      },
      () => this.opening.delete(page),
    );
    return opened;
  }

  async close(page: Page): Promise<void> {
    const chat = await this.opening.get(page);
    this.opening.delete(page);
    if (!chat || !this.chats.delete(chat)) return;
    chat.dispose();
    // Nothing can show a new chat again once its tab is closed.
    if (!chat.session.thread.events.length) this.drafts.forget(chat.draftOwner);
  }

  refreshChats(): void {
    this.eachChat((chat) => chat.refresh());
  }

  pagesShowing(threadId: string): Page[] {
    return [...this.chats].filter(({ session }) => session.thread.id === threadId).map(({ page }) => page);
  }

  async show(threadId: string): Promise<void> {
    const chat = await this.chatIn(this.sidebar);
    if (chat.session.thread.id !== threadId) chat.show(await this.conversations.get(threadId));
    await this.sidebar.reveal();
  }

  noteSeenRuns(): void {
    if (window.state.focused)
      this.eachChat(async ({ page, conversation }) => (page.visible ? this.seenRuns.see(conversation) : undefined));
  }

  /** The window is gone, so its chats show nothing more. */
  async leave(): Promise<void> {
    const { runningHere } = this.conversations;
    for (const { page } of this.chats) page.detach();
    await Promise.allSettled([this.drafts.save(), this.keepRunning.moveAll(runningHere)]);
    // A checkout that is still empty is removed through the window's workspace, so that must still be open.
    await this.dispose();
  }

  async dispose(): Promise<void> {
    void this.watchingWorkers?.then((undo) => undo?.());
    this.conversations.dispose();
    Disposable.from(...this.disposables, ...this.chats).dispose();
    await Promise.all([this.drafts.save(), this.workspaces.closeOthers()]);
  }

  private eachChat(work: (chat: Chat) => Promise<void>): void {
    for (const chat of this.chats) work(chat).catch(this.report);
  }

  private followState(): void {
    const { shown, runningHere } = this.conversations;
    if (runningHere.length) this.keepRunning.readKeys().catch(this.report);
    this.noteSeenRuns();
    this.proposals.follow(shown).catch(this.report);
    const states = shown.map((session) => session.state());
    const keys = {
      running: states.some(({ running }) => running),
      approvalPending: states.some(({ approval }) => approval),
    };
    if (JSON.stringify(keys) === this.contextKeys) return;
    this.contextKeys = JSON.stringify(keys);
    for (const [key, value] of Object.entries(keys))
      void commands.executeCommand("setContext", `sleepycode.${key}`, value);
  }

  private async notifyIfHidden(session: Session, event: ThreadEvent): Promise<void> {
    const { thread } = session;
    const needsUser = event.type === "approval-request" || event.type === "question";
    if (!needsUser || this.pagesShowing(thread.id).some(({ visible }) => visible)) return;
    const { name } = (await (await this.conversations.workspaceOf(session)).get(THREADS)).summary(thread.id);
    await this.offerToShow(thread.id, name);
  }

  private async offerToShow(threadId: string, name: string): Promise<void> {
    if (await window.showInformationMessage(plainNotice(`The thread "${name}" is waiting for you.`), "Show"))
      await this.show(threadId);
  }
}
