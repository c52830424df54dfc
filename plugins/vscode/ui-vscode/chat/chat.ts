import { existsSync } from "node:fs";
import { basename } from "node:path";
import { env, Uri } from "vscode";
import { codeOf, recordOf, SleepyError } from "#kernel/api";
import { readCommand } from "#kernel/contracts/call-command";
import type { CommandOutput, Draft, FolderInfo } from "#kernel/contracts/chat";
import { CHANGES_STATS, eventsBefore, readStats, viewState } from "#kernel/contracts/chat-view";
import { EDITOR_REVIEW, type EditorReview } from "#kernel/contracts/editor";
import type { Workspace } from "#kernel/contracts/kernel";
import { MODELS } from "#kernel/contracts/models";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { THREADS } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { readEditorContext } from "./attach.ts";
import type { Conversation, Conversations } from "./conversations.ts";
import type { Decisions } from "./decisions.ts";
import type { DraftOwner, Drafts } from "./drafts.ts";
import type { KeepRunning } from "./keep-running.ts";
import type { Proposals } from "./proposals.ts";
import { mayRunIn } from "./other-folders.ts";
import type { Page } from "./page.ts";
import { awayFrom, readFolderInfo } from "./folder-info.ts";

/** The name and the stats are read from files, so a burst of events reads them once. */
const CATCH_UP_MS = 200;

/** The command that starts a thread in a checkout of its own. */
export const ISOLATE = ["worktrees", "thread"];

/** A task makes its checkout again. */
export function refuseIfFolderIsGone(session: Session): void {
  const [folder, { running, owner }] = [session.thread.header.workspace, session.state()];
  if (running || owner || existsSync(folder)) return;
  throw new SleepyError({
    code: "usage.no-folder",
    problem: `This thread worked in ${basename(folder)}, which no longer exists.`,
    next: "Start a new chat.",
  });
}

/** What the chats of one folder share. */
export interface ChatFolder {
  /** The window's own. */
  readonly workspace: Workspace;
  readonly conversations: Conversations;
  readonly keepRunning: KeepRunning;
  readonly decisions: Decisions;
  readonly drafts: Drafts;
  readonly proposals: Proposals;
  readonly selectionIds: Map<string, string>;
  /** Shows a thread in the sidebar. */
  show(threadId: string): Promise<void>;
  pagesShowing(threadId: string): Page[];
  refreshChats(): void;
}

/** Connects one page to the thread that it shows. */
export class Chat {
  readonly conversations: Conversations;
  /** Set while a checkout is being made for this chat. It settles with whether the chat has moved there. */
  moving: Promise<boolean> | undefined;
  private following: Undo[] = [];
  private readonly undos: Undo[] = [];
  private catchingUp: NodeJS.Timeout | undefined;
  private foundReview: Promise<EditorReview | undefined> | undefined;
  private postedState = "";
  private postedInfo: FolderInfo | undefined;
  private statsAreStale = true;
  private asksForMode = false;
  private storedName: string | undefined;

  static async open(folder: ChatFolder, page: Page): Promise<Chat> {
    const { conversations } = folder;
    const last = page.place.thread();
    const restore = async (id: string): Promise<Conversation> => {
      const threads = await folder.workspace.get(THREADS);
      const isElsewhere = page.place.isTab || threads.worktreeLogs().some((log) => log.id === id);
      return conversations.get(isElsewhere ? id : threads.summary(id).id);
    };
    // The thread may have been deleted since, or belong to a folder that was chosen earlier.
    const restored = last ? await restore(last).catch(() => undefined) : undefined;
    const chat = new Chat(folder, page, restored ?? (await conversations.create()));
    if (!restored) chat.putCheckoutDraftAside();
    return chat;
  }

  private constructor(
    readonly folder: ChatFolder,
    readonly page: Page,
    private current: Conversation,
  ) {
    this.conversations = folder.conversations;
    this.show(current);
  }

  get conversation(): Conversation {
    return this.current;
  }

  /** That of the thread which is shown. */
  get workspace(): Workspace {
    return this.current.workspace;
  }

  get session(): Session {
    return this.current.session;
  }

  get draftOwner(): DraftOwner {
    return { thread: this.session.thread, place: this.page.place.key };
  }

  get isNewInCheckout(): boolean {
    return !this.session.thread.events.length && this.workspace !== this.folder.workspace;
  }

  get review(): Promise<EditorReview | undefined> {
    return (this.foundReview ??= this.workspace.find(EDITOR_REVIEW).then((review) => {
      if (review) this.undos.push(review.onChange(() => this.page.post({ type: "changesUpdated" })));
      return review;
    }));
  }

  /** `typed` is what a new thread's composer starts with. */
  show(conversation: Conversation, typed?: Draft): void {
    for (const undo of this.following) undo();
    const { session, workspace } = conversation;
    const hasMoved =
      workspace !== this.workspace || session.thread.header.workspace !== this.session.thread.header.workspace;
    const isNew = !session.thread.events.length && session.thread.id !== this.session.thread.id;
    this.current = conversation;
    if (isNew) this.folder.drafts.startAnew(this.draftOwner);
    if (typed) this.changeDraft(typed);
    this.following = [
      workspace.onReload(() => this.attempt(() => this.refresh())),
      session.onState(() => {
        this.postState();
        this.catchUpSoon();
      }),
      session.onEvent((event) => {
        if (event.type === "rewind") return this.draw();
        this.page.stream(event);
        if (CHANGES_STATS.has(event.type)) this.catchUpSoon({ withStats: true });
        if (!("seq" in event) || event.seq !== 1) return;
        this.folder.drafts.adopt(this.draftOwner);
        this.attempt(() => this.updatePlace());
      }),
    ];
    this.conversations.view(this, conversation);
    this.attempt(() => this.updatePlace());
    if (!this.page.isListening) return;
    this.draw();
    if (!hasMoved) return;
    // The rest takes a while to read, and the page must not name the old folder meanwhile.
    const away = awayFrom(this.folder.workspace, workspace, session);
    if (this.postedInfo) this.postInfo({ ...this.postedInfo, root: workspace.root, rootName: away?.name, away });
    this.attempt(() => this.refresh());
  }

  /** Sends the end of the thread. From then on the page gets what is new, and asks for what is older. */
  draw(): void {
    const { session } = this;
    const { thread } = session;
    const draft = this.folder.drafts.of(this.draftOwner);
    const place = this.page.place.key;
    const { events, more } = eventsBefore(thread.activeEvents, Infinity, draft.anchor);
    const outputs = this.conversations.outputs.of(thread);
    this.page.reset([
      {
        type: "thread",
        id: thread.id,
        events: [...events, ...(session.streamed?.() ?? [])],
        more,
        draft,
        place,
        outputs,
      },
    ]);
    for (const { line, message, actions } of thread.problems)
      this.page.post({
        type: "output",
        output: { title: `Line ${line ?? "?"} of this thread's log`, text: message, actions },
      });
    this.postedState = "";
    this.postState();
    this.catchUpSoon({ withStats: true });
  }

  /** Updates the page after settings, plugins or keys change. */
  async refresh(): Promise<void> {
    await this.renewSession();
    this.postState();
    await this.updatePlace();
    const { workspace, session } = this;
    const folderInfo = await readFolderInfo(workspace, session, this.folder.workspace);
    if (workspace !== this.workspace) return;
    this.asksForMode = folderInfo.asksForMode;
    this.postInfo({ ...folderInfo, asksToKeepRunning: this.folder.keepRunning.asks });
    await this.postEditorContext();
  }

  async postEditorContext(): Promise<void> {
    this.page.post({
      type: "editorContext",
      context: await readEditorContext(this.workspace, this.folder.selectionIds),
    });
  }

  async send(intent: Intent): Promise<void> {
    try {
      await this.renewSession();
      const { session } = this;
      refuseIfFolderIsGone(session);
      const startsRun = !session.state().running && intent.kind !== "cancel" && intent.kind !== "unqueue";
      if (startsRun && !(await mayRunIn(this.workspace, this.folder.workspace)))
        throw new SleepyError({
          code: "usage.untrusted-folder",
          problem: "The agent did not start, because you have not trusted this thread's folder.",
          next: "Try again and trust the folder, or open it in a window of its own.",
        });
      if (intent.kind === "prompt" && this.asksForMode) this.attempt(() => this.skipModeQuestion());
      const opens = intent.kind === "answer" && session.state().question?.opens;
      if (opens && intent.text === opens.option) void env.openExternal(Uri.parse(opens.url, true));
      const { report } = await session.send(intent);
      if (report && session === this.session)
        this.showOutput({ title: "Result", text: report.text, actions: report.actions });
    } catch (error) {
      // A second answer to a request that has been answered is not a mistake to report. What was typed is not lost.
      if (intent.kind === "decide" && (codeOf(error) === "usage.no-approval" || this.session.state().handedOver))
        return;
      if (intent.kind === "answer" && codeOf(error) === "usage.no-question")
        return this.page.deliver({ type: "compose", input: { text: intent.text, attachments: intent.attachments } });
      const replaces = intent.kind === "replace" ? intent.seq : undefined;
      const isInQueue = intent.kind === "prompt" && intent.queueId;
      this.fail(error, "text" in intent && !isInQueue ? { ...intent, replaces } : undefined);
    }
  }

  changeDraft(change: Partial<Draft>): void {
    this.folder.drafts.change(this.draftOwner, { ...change, isForCheckout: this.isNewInCheckout || undefined });
  }

  /** Empties the composer, and returns what was in it. */
  takeDraft(): Draft {
    const { text, attachments, fixedText } = this.folder.drafts.of(this.draftOwner);
    this.changeDraft({ text: "", attachments: [], fixedText: undefined });
    return { text, attachments, fixedText };
  }

  /** The output of a thread that is no longer shown is drawn when it is shown again. */
  showOutput(output: CommandOutput, { thread } = this.session): void {
    this.conversations.outputs.add(thread, output);
    if (thread.id === this.session.thread.id) this.page.post({ type: "output", output });
  }

  choose(values: SettingOverrides): void {
    this.conversations.choose(this.current, values);
  }

  fail(error: unknown, unsent?: Draft): void {
    this.page.deliver({ type: "failure", error: recordOf(error), unsent });
  }

  dispose(): void {
    clearTimeout(this.catchingUp);
    for (const undo of [...this.following, ...this.undos]) undo();
    this.conversations.view(this, undefined);
  }

  private attempt(work: () => unknown): void {
    (async () => work())().catch((error: unknown) => this.fail(error));
  }

  /** A checkout without a message ends with its window. What was typed for it must not run on the user's own files. */
  private putCheckoutDraftAside(): void {
    const { drafts } = this.folder;
    const { isForCheckout, text, attachments } = drafts.of(this.draftOwner);
    if (!isForCheckout || !(text || attachments?.length)) return;
    drafts.startAnew(this.draftOwner);
    this.showOutput({
      title: "This chat works in your own folder",
      text: "Your unsent message was for an isolated checkout, which closed with the window. You can bring the message back below.",
      actions: [{ label: "Make a new checkout", command: ISOLATE }],
    });
  }

  /** The user sent a message without answering, and is told how to choose later. */
  private async skipModeQuestion(): Promise<void> {
    this.asksForMode = false;
    const { text, actions } =
      (await readCommand(["permissions default", "--skip"], this.workspace, this.session)) ?? {};
    if (text && actions?.length)
      this.page.deliver({ type: "output", output: { title: "Approval mode", text, actions } });
    this.folder.refreshChats();
  }

  private catchUpSoon({ withStats = false } = {}): void {
    this.statsAreStale ||= withStats;
    this.catchingUp ??= setTimeout(() => {
      this.catchingUp = undefined;
      this.attempt(() => this.catchUp());
    }, CATCH_UP_MS);
  }

  /** A terminal or another window may have renamed or deleted the thread. */
  private async catchUp(): Promise<void> {
    const { session } = this;
    const { events, path } = session.thread;
    if (events.length && !existsSync(path)) {
      this.folder.drafts.forget(this.draftOwner);
      return this.show(await this.conversations.create());
    }
    if ((await this.readName()) !== this.storedName) await this.updatePlace();
    if (!this.statsAreStale) return;
    this.statsAreStale = false;
    const stats = await readStats(this.workspace, session, await this.workspace.get(MODELS));
    if (session === this.session) this.page.post({ type: "stats", stats });
  }

  private async readName(): Promise<string | undefined> {
    const { workspace, session } = this;
    const threads = await workspace.get(THREADS);
    const { id, path, header } = session.thread;
    if (!existsSync(path)) return undefined;
    // A task's thread is stored with its checkout, and is not in this folder's list.
    return header.workspace === workspace.root ? threads.summary(id).name : basename(header.workspace);
  }

  private async updatePlace(): Promise<void> {
    const { session } = this;
    const name = await this.readName();
    if (session !== this.session) return;
    this.storedName = name;
    // A tab has the name in its own title.
    if (!this.page.place.isTab) this.page.post({ type: "threadName", name });
    await this.page.place.shows(name === undefined ? undefined : session.thread.id, name ?? "New Chat");
  }

  private async renewSession(): Promise<void> {
    const shown = this.current;
    const renewed = await this.conversations.get(shown.session.thread.id);
    if (renewed !== shown && this.current === shown) this.show(renewed);
  }

  private postInfo(folderInfo: FolderInfo): void {
    this.postedInfo = folderInfo;
    this.page.post({ type: "folderInfo", folderInfo });
  }

  private postState(): void {
    const state = viewState(this.session);
    const serialised = JSON.stringify(state);
    if (serialised === this.postedState) return;
    this.postedState = serialised;
    this.page.post({ type: "state", state });
  }
}
