import { existsSync } from "node:fs";
import { Listeners } from "#kernel/api";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import type { ThreadEvent } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Session, SESSIONS, type Sessions } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Undo } from "#kernel/contracts/tokens";
import { CommandOutputs } from "./command-outputs.ts";
import type { Start, Workspaces } from "./workspaces.ts";

const ATTENDED = { attended: true };

export interface Conversation {
  readonly session: Session;
  /** The workspace of the thread's own files, which may be a checkout or another folder. */
  readonly workspace: Workspace;
  /** The service that made the session, which a reload may have replaced since. */
  readonly source: Sessions;
}

function runsHere({ session }: Conversation): boolean {
  const { running, elsewhere } = session.state();
  return running && !elsewhere;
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

  constructor(
    private readonly workspaces: Workspaces,
    private readonly report: (error: unknown) => void,
  ) {}

  get shown(): Session[] {
    return [...new Set([...this.viewers.values()].map(({ session }) => session))];
  }

  get runningHere(): Conversation[] {
    return [...this.open.values()].filter(runsHere);
  }

  /** By default in the window's folder. */
  async create(start?: Start): Promise<Conversation> {
    const { own } = this.workspaces;
    const workspace = start ? await this.workspaces.at(start) : own;
    const source = await workspace.get(SESSIONS);
    const session = source.create(ATTENDED);
    if (this.defaultWhenPicked !== own.settings.get("approvalMode")) delete this.choices.approvalMode;
    session.choose(this.choices);
    return this.track({ session, workspace, source });
  }

  async get(threadId: string): Promise<Conversation> {
    const kept = this.open.get(threadId)?.workspace;
    const isEmpty = this.open.get(threadId)?.session.thread.events.length === 0;
    const workspace = kept && (isEmpty || existsSync(kept.root)) ? kept : await this.workspaces.of(threadId);
    const source = await workspace.get(SESSIONS);
    const known = this.open.get(threadId);
    if (known && (known.source === source || runsHere(known))) return known;
    if (isEmpty) return this.create({ folder: workspace.root });
    this.forget(threadId, workspace);
    const approvalMode = this.modes.get(threadId);
    const session = source.open(threadId, { ...ATTENDED, overrides: approvalMode ? { approvalMode } : {} });
    return this.track({ session, workspace, source });
  }

  async workspaceOf({ thread }: Session): Promise<Workspace> {
    return (
      (this.open.get(thread.id) ?? (thread.events.length ? await this.get(thread.id) : undefined))?.workspace ??
      this.workspaces.own
    );
  }

  choose({ session }: Conversation, values: SettingOverrides): void {
    this.choices = { ...this.choices, ...values };
    // Plan mode belongs to one task.
    if (values.agent === PLAN_AGENT) delete this.choices.agent;
    if (values.approvalMode) this.defaultWhenPicked = this.workspaces.own.settings.get("approvalMode");
    session.choose(values);
  }

  /** Records which thread a chat shows, and closes the threads that no chat shows and that do not run in this window. */
  view(viewer: object, conversation: Conversation | undefined): void {
    const before = this.viewers.get(viewer);
    if (conversation) this.viewers.set(viewer, conversation);
    else this.viewers.delete(viewer);
    const { shown } = this;
    for (const [id, each] of this.open) {
      const { session } = each;
      // Another chat may be about to show a thread that is still empty.
      const isUsed = session === before?.session || session.thread.events.length > 0;
      if (isUsed && !shown.includes(session) && !runsHere(each)) this.forget(id);
    }
    this.changes.tell();
  }

  dispose(): void {
    for (const [id, { workspace }] of this.open) this.forget(id, workspace);
  }

  /** Also closes the thread's workspace, unless that is `needed` or another thread has it. */
  private forget(threadId: string, needed?: Workspace): void {
    const known = this.open.get(threadId);
    if (!known) return;
    const { session, workspace, undos } = known;
    const mode = session.setting("approvalMode", { own: true });
    this.modes.set(threadId, mode === workspace.settings.get("approvalMode") ? undefined : mode);
    for (const undo of undos) undo();
    this.open.delete(threadId);
    if (workspace !== needed && ![...this.open.values()].some((each) => each.workspace === workspace))
      this.workspaces.close(workspace.root).catch(this.report);
  }

  private track(opened: Conversation): Conversation {
    const { session } = opened;
    const undos = [
      session.onState(() => this.changes.tell()),
      session.onEvent((event) => "seq" in event && this.events.tell({ session, event })),
    ];
    const conversation = { ...opened, undos };
    this.open.set(session.thread.id, conversation);
    if (session.follow) undos.push(session.follow());
    return conversation;
  }
}
