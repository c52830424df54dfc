import { setTimeout as delay } from "node:timers/promises";
import { codeOf, inject, injectable, type PluginContext, SleepyError } from "#kernel/api";
import { BACKGROUND, type Background, type MoveOptions, type WorkerJob } from "#kernel/contracts/background";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { isMoving } from "#kernel/contracts/last-run";
import { isEditorModel } from "#kernel/contracts/models";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import { deliver, type Intent, type Session } from "#kernel/contracts/sessions";
import { POLICY } from "#kernel/contracts/tools";
import { WorkerProcess } from "./worker-process.ts";

const MOVED =
  "This conversation has moved to the background. Go on with the task. The user may be away, so an approval or an answer can take hours. Background jobs and shells from before the move are not available.";
const LEFT_EDITOR =
  "Until this turn ends you work on the saved files, without the editor's tools, and you cannot see unsaved changes in the editor.";

function refuseEditorModel(model: unknown): void {
  if (typeof model !== "string" || !isEditorModel(model)) return;
  throw new SleepyError({
    code: "config.editor-only",
    problem: `${model} works only inside VS Code, so this run cannot continue in the background.`,
    next: "Choose a model of another provider first.",
    actions: [{ label: "Choose a model", command: ["model"] }],
  });
}

@injectable()
class Workers implements Background {
  /** A second click joins the move that is under way. */
  private readonly moving = new Map<string, Promise<boolean>>();

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  async send(
    session: Session,
    intent: Intent,
    id?: string,
    options: Pick<WorkerJob, "keepsTerms"> = {},
  ): Promise<string> {
    const startsNothing = intent.kind === "cancel" || intent.kind === "unqueue";
    try {
      await deliver(session, intent, id, !startsNothing);
      return session.thread.id;
    } catch (error) {
      if (codeOf(error) !== "thread.idle") throw error;
    }
    if (this.host.hostKind === "vscode") refuseEditorModel(session.setting("model"));
    return (await this.start(session, { intent, id, keepsTerms: options.keepsTerms })).begin();
  }

  async move(session: Session, options: MoveOptions = {}): Promise<boolean> {
    const { id } = session.thread;
    const earlier = this.moving.get(id);
    // A window that closes cannot wait as long as the user's own move may.
    if (earlier && options.waitMs !== undefined) void session.pause?.(options).catch(() => undefined);
    if (earlier) return earlier;
    const moved = this.moveOnce(session, options).finally(() => this.moving.delete(id));
    this.moving.set(id, moved);
    return moved;
  }

  isMoving({ thread }: Session): boolean {
    return this.moving.has(thread.id);
  }

  private async moveOnce(session: Session, { waitMs, signal, recorded }: MoveOptions): Promise<boolean> {
    const deadline = waitMs === undefined ? undefined : Date.now() + waitMs;
    const timeLeft = (): number | undefined => deadline && Math.max(0, deadline - Date.now());
    const { running, elsewhere = running ? undefined : session.thread.writtenBy(), resumable } = session.state();
    if (elsewhere)
      throw new SleepyError({
        code: "usage.runs-elsewhere",
        problem: `This thread is already running in ${elsewhere}.`,
        next: "It goes on when you close this client.",
      });
    if (!running) return resumable && Boolean(await this.send(session, { kind: "resume" }));
    await hasStarted(session);
    refuseEditorModel(session.thread.events.findLast((event) => event.type === "run-start")?.model);
    if (!session.state().running) return false;
    const reminder = this.host.hostKind === "vscode" ? `${MOVED} ${LEFT_EDITOR}` : MOVED;
    const worker = await this.start(session, { reminder });
    let isPaused = false;
    try {
      // A window that closes has no run to keep, so it does not wait for a slow worker.
      await (deadline ? Promise.race([worker.ready(), delay(timeLeft())]) : worker.ready());
      // A second call that hurries the move may have paused the run already.
      isPaused = Boolean(await session.pause?.({ waitMs: timeLeft(), signal })) || isMoving(session);
    } finally {
      if (!isPaused) worker.dismiss();
    }
    if (!isPaused) return false;
    await recorded;
    return Boolean(await worker.begin());
  }

  private async start(
    session: Session,
    work: Pick<WorkerJob, "intent" | "id" | "keepsTerms" | "reminder">,
  ): Promise<WorkerProcess> {
    const { root, configRoot, flags, untrustedSettings } = this.workspace;
    const { events, id } = session.thread;
    const thread = events.length ? id : undefined;
    // An owner works out its run's settings again, and the log has what the user tightened.
    const isOwners = !work.intent && session.state().owner;
    const [overrides, keys] = [(!isOwners && session.overrides?.()) || {}, await this.keys()];
    const allowed = [...((await this.workspace.find(POLICY))?.allowedForNow ?? [])];
    return new WorkerProcess(this.host, {
      root,
      configRoot,
      flags,
      untrustedSettings,
      thread,
      overrides,
      allowed,
      keys,
      ...work,
    });
  }

  private async keys(): Promise<WorkerJob["keys"]> {
    const store = await this.workspace.find(HOST_SECRETS);
    const keys: WorkerJob["keys"] = {};
    for (const name of (await store?.names()) ?? []) {
      const value = await store?.get(name);
      if (value) keys[name] = value;
    }
    return keys;
  }
}

/** The first message of a new thread may still be on its way to the log. */
function hasStarted(session: Session): Promise<void> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (session.state().running && !session.thread.events.some(({ type }) => type === "run-start")) return;
      stop();
      resolve();
    };
    const stop = session.onState(look);
    look();
  });
}

export function activate(context: PluginContext): void {
  context.provide(BACKGROUND, context.create(Workers));
}
