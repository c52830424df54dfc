import { Listeners } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Session, SESSIONS, type Sessions } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Undo } from "#kernel/contracts/tokens";
import { LiveTail } from "./live-tail.ts";

const ATTENDED = { attended: true };

export interface Conversation {
  readonly session: Session;
  readonly live: LiveTail;
  /** The service that made the session, which a reload may have replaced since. */
  readonly source: Sessions;
}

/** The threads that this window has open. One that runs goes on while another is shown. */
export class Conversations {
  private readonly open = new Map<string, Conversation & { undos: Undo[] }>();
  private readonly waiting = new Listeners<Conversation>();
  /** What the pickers last chose; new threads start with it. */
  private choices: SettingOverrides = {};

  constructor(private readonly workspace: Workspace) {}

  async create(): Promise<Conversation> {
    const source = await this.workspace.get(SESSIONS);
    const session = source.create(ATTENDED);
    session.choose(this.choices);
    return this.track(session, source);
  }

  async get(threadId: string): Promise<Conversation> {
    const source = await this.workspace.get(SESSIONS);
    const known = this.open.get(threadId);
    if (known && (known.source === source || known.session.state().running)) return known;
    if (known && !known.session.thread.events.length) return this.create();
    return this.track(source.open(threadId, ATTENDED), source);
  }

  choose({ session }: Conversation, values: SettingOverrides): void {
    this.choices = { ...this.choices, ...values };
    session.choose(values);
  }

  isRunning(threadId: string): boolean {
    return this.open.get(threadId)?.session.state().running ?? false;
  }

  /** Called when a thread starts to wait for an approval or an answer. */
  onWaiting(listener: (conversation: Conversation) => void): Undo {
    return this.waiting.add(listener);
  }

  /** Lets go of the idle threads but one. */
  keepOnly(shown: Conversation): void {
    for (const [id, conversation] of this.open)
      if (conversation !== shown && !conversation.session.state().running) this.forget(id);
  }

  dispose(): void {
    for (const id of this.open.keys()) this.forget(id);
  }

  private forget(threadId: string): void {
    for (const undo of this.open.get(threadId)?.undos ?? []) undo();
    this.open.delete(threadId);
  }

  private track(session: Session, source: Sessions): Conversation {
    const conversation = { session, source, live: new LiveTail(), undos: [] as Undo[] };
    conversation.undos.push(
      session.onEvent((event) => {
        conversation.live.add(event);
        if (event.type === "approval-request" || event.type === "question") this.waiting.tell(conversation);
      }),
    );
    this.forget(session.thread.id);
    this.open.set(session.thread.id, conversation);
    return conversation;
  }
}
