import { unwatchFile, watchFile } from "node:fs";
import { commands, window } from "vscode";
import { recordOf } from "#kernel/api";
import type { UserInput } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Undo } from "#kernel/contracts/tokens";
import type { ChatView } from "./chat-view.ts";
import { type Conversation, Conversations } from "./conversations.ts";
import type { ChatMemory } from "./memory.ts";
import type { Proposals } from "./proposals.ts";
import type { Draft, ViewState } from "./protocol.ts";
import { readSurroundings } from "./surroundings.ts";

const FOLLOW_MS = 1000;

function viewState(session: Session): ViewState {
  const { approval, ...state } = session.state();
  const [agent, model, approvalMode] = ["agent", "model", "approvalMode"].map(
    (key) => session.setting(key) as string | undefined,
  );
  return { ...state, approval: approval?.request, agent: agent ?? "", model, approvalMode: approvalMode ?? "" };
}

/** Joins one page to the thread that it shows. */
export class Chat {
  private following: Undo[] = [];
  private readonly undos: Undo[];
  private postedState = "";

  static async open(workspace: Workspace, view: ChatView, memory: ChatMemory, proposals: Proposals): Promise<Chat> {
    const conversations = new Conversations(workspace);
    const { lastThread } = memory;
    // The thread may have been deleted since.
    const restored = lastThread ? await conversations.get(lastThread).catch(() => undefined) : undefined;
    return new Chat(workspace, conversations, view, memory, proposals, restored ?? (await conversations.create()));
  }

  private constructor(
    readonly workspace: Workspace,
    readonly conversations: Conversations,
    readonly view: ChatView,
    private readonly memory: ChatMemory,
    readonly proposals: Proposals,
    private current: Conversation,
  ) {
    this.undos = [
      workspace.onReload(() => this.attempt(() => this.refresh())),
      conversations.onWaiting((conversation) => this.attempt(() => this.callAttention(conversation))),
    ];
    this.show(current);
  }

  get session(): Session {
    return this.current.session;
  }

  show(conversation: Conversation): void {
    for (const undo of this.following) undo();
    this.current = conversation;
    this.conversations.keepOnly(conversation);
    const { session } = conversation;
    const { thread } = session;
    // A terminal or another window may be writing this thread.
    const follow = (): void => this.attempt(() => thread.refresh());
    watchFile(thread.path, { interval: FOLLOW_MS, persistent: false }, follow);
    this.following = [
      () => unwatchFile(thread.path, follow),
      session.onState(() => this.postState()),
      session.onEvent((event) => {
        if (event.type === "rewind") return this.draw();
        this.view.stream(event);
        if (event.type === "user") this.attempt(() => this.memory.rememberThread(thread));
      }),
    ];
    this.attempt(() => this.memory.rememberThread(thread));
    if (this.view.isListening) this.draw();
    else this.postState();
  }

  /** Sends the whole thread. From then on the page gets only what is new. */
  draw(): void {
    const { session, live } = this.current;
    const { thread } = session;
    const events = [...thread.activeEvents, ...live.events];
    this.view.reset([{ type: "thread", id: thread.id, events, draft: this.memory.draft(thread) }]);
    for (const { line, message } of thread.problems)
      this.view.post({ type: "output", title: `Line ${line ?? "?"} of this thread's log`, text: message });
    this.postedState = "";
    this.postState();
  }

  /** Catches up with settings, plugins and keys. */
  async refresh(): Promise<void> {
    await this.renewSession();
    this.postState();
    this.view.post({ type: "surroundings", surroundings: await readSurroundings(this.workspace) });
  }

  async send(intent: Intent): Promise<void> {
    try {
      await this.renewSession();
      await this.session.send(intent);
    } catch (error) {
      this.fail(error, intent.kind === "prompt" || intent.kind === "steer" ? intent : undefined);
    }
  }

  choose(values: SettingOverrides): void {
    this.conversations.choose(this.current, values);
    this.postState();
  }

  async saveDraft(threadId: string, draft: Draft): Promise<void> {
    if (threadId === this.session.thread.id) await this.memory.saveDraft(this.session.thread, draft);
  }

  fail(error: unknown, unsent?: UserInput): void {
    this.view.deliver({ type: "failure", error: recordOf(error), unsent });
  }

  dispose(): void {
    for (const undo of [...this.following, ...this.undos]) undo();
    this.conversations.dispose();
  }

  private attempt(work: () => unknown): void {
    (async () => work())().catch((error: unknown) => this.fail(error));
  }

  private async renewSession(): Promise<void> {
    const shown = this.current;
    const renewed = await this.conversations.get(shown.session.thread.id);
    if (renewed !== shown && this.current === shown) this.show(renewed);
  }

  private postState(): void {
    this.attempt(() => this.proposals.follow(this.session.state().approval, this.workspace.root));
    const state = viewState(this.session);
    const serialised = JSON.stringify(state);
    if (serialised === this.postedState) return;
    this.postedState = serialised;
    this.view.post({ type: "state", state });
    void commands.executeCommand("setContext", "sleepycode.running", state.running);
    void commands.executeCommand("setContext", "sleepycode.approvalPending", state.approval !== undefined);
  }

  private async callAttention(conversation: Conversation): Promise<void> {
    if (conversation === this.current && this.view.visible) return;
    if (!(await window.showInformationMessage("SleepyCode is waiting for you.", "Show"))) return;
    this.show(await this.conversations.get(conversation.session.thread.id));
    await this.view.reveal();
  }
}
