import { Listeners } from "#kernel/api";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import type { ThreadEvent } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Session, SESSIONS, type Sessions } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Undo } from "#kernel/contracts/tokens";
import { CommandOutputs } from "./command-outputs.ts";
import { LiveTail } from "./live-tail.ts";

const ATTENDED = { attended: true };

export interface Conversation {
  readonly session: Session;
  readonly live: LiveTail;
  /** The service that made the session, which a reload may have replaced since. */
  readonly source: Sessions;
}

/** The threads that this window has open. A running thread continues while another is shown. */
export class Conversations {
  readonly events = new Listeners<{ session: Session; event: ThreadEvent }>();
  readonly changes = new Listeners();
  readonly outputs = new CommandOutputs();
  private readonly open = new Map<string, Conversation & { undos: Undo[] }>();
  private readonly viewers = new Map<object, Conversation>();
  /** What the pickers last chose; new threads start with it. */
  private choices: SettingOverrides = {};
  /** The default mode when a picker last chose one. A later change of the default replaces that choice. */
  private defaultWhenPicked: unknown;
  /** The approval mode of each closed thread. A log never stores a mode less strict than the setting, so it is kept here. */
  private readonly modes = new Map<string, unknown>();

  constructor(private readonly workspace: Workspace) {}

  get shown(): Session[] {
    return [...new Set([...this.viewers.values()].map(({ session }) => session))];
  }

  get anyRunning(): boolean {
    return [...this.open.values()].some(({ session }) => session.state().running);
  }

  async create(): Promise<Conversation> {
    const source = await this.workspace.get(SESSIONS);
    const session = source.create(ATTENDED);
    if (this.defaultWhenPicked !== this.workspace.settings.get("approvalMode")) delete this.choices.approvalMode;
    session.choose(this.choices);
    return this.track(session, source);
  }

  async get(threadId: string): Promise<Conversation> {
    const source = await this.workspace.get(SESSIONS);
    const known = this.open.get(threadId);
    if (known && (known.source === source || known.session.state().running)) return known;
    if (known && !known.session.thread.events.length) return this.create();
    this.forget(threadId);
    const approvalMode = this.modes.get(threadId);
    return this.track(source.open(threadId, { ...ATTENDED, overrides: approvalMode ? { approvalMode } : {} }), source);
  }

  choose({ session }: Conversation, values: SettingOverrides): void {
    this.choices = { ...this.choices, ...values };
    // Plan mode belongs to one task.
    if (values.agent === PLAN_AGENT) delete this.choices.agent;
    if (values.approvalMode) this.defaultWhenPicked = this.workspace.settings.get("approvalMode");
    session.choose(values);
  }

  /** Records which thread a chat shows, and closes the idle threads that no chat shows. */
  view(viewer: object, conversation: Conversation | undefined): void {
    const before = this.viewers.get(viewer);
    if (conversation) this.viewers.set(viewer, conversation);
    else this.viewers.delete(viewer);
    const { shown } = this;
    for (const [id, { session }] of this.open) {
      // Another chat may be about to show a thread that is still empty.
      const isUsed = session === before?.session || session.thread.events.length > 0;
      if (isUsed && !shown.includes(session) && !session.state().running) this.forget(id);
    }
    this.changes.tell();
  }

  dispose(): void {
    for (const id of this.open.keys()) this.forget(id);
  }

  private forget(threadId: string): void {
    const known = this.open.get(threadId);
    if (!known) return;
    const mode = known.session.setting("approvalMode", { own: true });
    this.modes.set(threadId, mode === this.workspace.settings.get("approvalMode") ? undefined : mode);
    for (const undo of known.undos) undo();
    this.open.delete(threadId);
  }

  private track(session: Session, source: Sessions): Conversation {
    const live = new LiveTail();
    this.forget(session.thread.id);
    const undos = [
      session.onState(() => this.changes.tell()),
      session.onEvent((event) => {
        live.add(event);
        if ("seq" in event) this.events.tell({ session, event });
      }),
    ];
    const conversation = { session, source, live, undos };
    this.open.set(session.thread.id, conversation);
    return conversation;
  }
}
