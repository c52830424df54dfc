import type { Action, ErrorRecord } from "#kernel/contracts/problems";
import { recordOf } from "#kernel/api";
import type { UserInput } from "#kernel/contracts/events";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Model, MODELS, PROVIDERS } from "#kernel/contracts/models";
import type { Intent, Session, SessionState } from "#kernel/contracts/sessions";
import { SPENDING, type UsageTotal } from "#kernel/contracts/spending";
import type { Undo } from "#kernel/contracts/tokens";
import { chatActions } from "../actions.ts";
import { plain } from "../text.ts";
import { showRequests } from "../tui/requests.ts";
import type { Screen } from "../tui/screen.ts";
import { ModeCycle } from "./mode-cycle.ts";
import { offerNextStep } from "./next-step.ts";
import { statusLine } from "./status-line.ts";
import { toolOutputLines } from "./tool-output.ts";
import { Transcript } from "./transcript.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const TICK_MS = 100;
const FOLLOW_MS = 1000;

export interface ChatOwner {
  /** An intent could not start, and nothing was logged. */
  refused(error: ErrorRecord, intent?: Intent): void;
  giveBack(messages: UserInput[]): void;
  runAction(action: Action): void;
}

/** One session as the REPL shows it. */
export class Chat {
  state: SessionState;
  status = "";
  isPlanning = false;
  readonly modes: ModeCycle;
  private readonly transcript: Transcript;
  private readonly undos: Undo[] = [];
  private model: Model | undefined;
  private planNotice: string | undefined;
  private total: UsageTotal | undefined;
  private totalIsStale = false;
  /** Who else is running the thread. */
  private elsewhere: string | undefined;
  private startedAt = 0;

  constructor(
    readonly session: Session,
    private readonly workspace: Workspace,
    private readonly screen: Screen,
    private readonly owner: ChatOwner,
  ) {
    // The plan agent may have a model of its own.
    this.modes = new ModeCycle(session, workspace, () => void this.findModel());
    this.transcript = new Transcript(screen, chatActions(workspace));
    this.transcript.replay(session.thread.activeEvents);
    this.state = session.state();
    const ticking = setInterval(() => this.state.running && screen.requestRender(), TICK_MS);
    const following = setInterval(() => this.follow(), FOLLOW_MS);
    this.undos.push(
      () => [ticking, following].forEach(clearInterval),
      session.onState(() => this.update()),
      offerNextStep(session, screen, (action) => owner.runAction(action)),
      session.onEvent((event) => {
        this.transcript.add(event);
        this.totalIsStale ||= "seq" in event;
        if (event.type === "assistant") this.update();
        if (event.type !== "run-end") return;
        // A queued message starts its run before the session is idle.
        if (this.modes.isPlanPending) this.modes.settle();
        void this.readTotal();
      }),
    );
    this.update();
    if (session.thread.events.length) void this.readTotal();
  }

  /** Starts asking what the session asks, beginning with an approval that an earlier run left waiting. */
  showRequests(): void {
    this.undos.push(
      showRequests(this.session, this.screen, (intent) => (intent.kind === "cancel" ? this.stop() : this.send(intent))),
    );
  }

  async send(intent: Intent): Promise<void> {
    await this.session.send(intent).catch((error: unknown) => this.owner.refused(recordOf(error), intent));
  }

  /** Messages that were waiting go back to the editor, or they would be sent after the next prompt. */
  async stop(): Promise<void> {
    if (!this.state.running) return;
    try {
      await this.session.send({ kind: "cancel" });
      const { queue } = this.session.state();
      for (const { id } of queue) await this.session.send({ kind: "unqueue", id });
      if (queue.length) this.owner.giveBack(queue);
    } catch (error) {
      this.owner.refused(recordOf(error));
    }
  }

  /** Looks up the model of the next run, and returns the reason if there is none. */
  async findModel(): Promise<ErrorRecord | undefined> {
    try {
      const providers = await this.workspace.contributions(PROVIDERS);
      const model = await (await this.workspace.get(MODELS)).openInSession(this.session);
      this.model = model;
      this.planNotice = providers.find(({ name }) => name === model.info.provider)?.data.planNotice?.text;
      void this.inspect(model);
      return undefined;
    } catch (error) {
      this.model = this.planNotice = undefined;
      return recordOf(error);
    } finally {
      this.update();
    }
  }

  toolOutputLines(): string[] {
    return toolOutputLines(this.session.thread.activeEvents, this.transcript.runningCommands, this.screen.output.paint);
  }

  liveLines(width: number): string[] {
    const { paint } = this.screen.output;
    const { running, resumable, queue, plan, approval, question } = this.state;
    const waiting = queue.map(({ text, steer, held }) =>
      paint(
        "dim",
        `${held ? "not sent (/continue sends it)" : steer ? "steering" : "queued"}: ${plain(text).replace(/\s+/g, " ")}`,
      ),
    );
    if (this.elsewhere && !running)
      return [paint("dim", `${approval ? "Waiting for approval" : "Running"} in ${this.elsewhere}…`), ...waiting];
    if (approval || question) return waiting;
    if (!running)
      return [
        ...waiting,
        ...(resumable ? [paint("dim", "The last turn is unfinished. Type /continue to finish it.")] : []),
      ];
    const elapsed = Date.now() - this.startedAt;
    const active = plan.find(({ status }) => status === "active");
    const done = plan.filter(({ status }) => status === "done").length;
    return [
      ...this.transcript.liveLines(width),
      `${paint("cyan", SPINNER.charAt((elapsed / TICK_MS) % SPINNER.length))} ${this.transcript.doing} ${paint("dim", `${Math.floor(elapsed / 1000)}s`)}`,
      ...(this.transcript.runningCommands.size
        ? [paint("dim", "  Ctrl-B run in background · Ctrl-O show output")]
        : []),
      ...(active ? [paint("dim", `plan ${done}/${plan.length}: ${plain(active.text)}`)] : []),
      ...waiting,
    ];
  }

  async close(): Promise<void> {
    this.modes.settle();
    await this.stop();
    for (const undo of this.undos.splice(0)) undo();
  }

  /** A short run does not ask the server for its window and prices, but the status line wants them. */
  private async inspect(model: Model): Promise<void> {
    if (model.info.contextWindow) return;
    await model.inspectOnce?.();
    this.update();
  }

  /** It reads the usage files, so during a run it waits for the next `follow`. */
  private async readTotal(): Promise<void> {
    this.totalIsStale = false;
    try {
      this.total = await (await this.workspace.find(SPENDING))?.totalOf(this.session.thread);
      this.update();
    } catch {
      // The /cost command hits the same error, and reports it.
    }
  }

  private update(): void {
    if (!this.state.running) this.startedAt = Date.now();
    this.state = this.session.state();
    if (!this.state.running && this.modes.isPlanPending) this.modes.settle();
    this.elsewhere = this.state.running ? undefined : this.session.thread.writtenBy();
    this.isPlanning = this.session.setting("agent") === PLAN_AGENT;
    this.status = statusLine(this.session, this.model, this.total, this.planNotice);
    this.screen.requestRender();
  }

  /** Shows what another process adds to the thread. */
  private follow(): void {
    if (this.totalIsStale) void this.readTotal();
    try {
      if (this.state.running) return;
      this.session.thread.refresh();
      if (this.elsewhere !== this.session.thread.writtenBy()) this.update();
    } catch {
      // The next prompt hits the same error, and reports it.
    }
  }
}
