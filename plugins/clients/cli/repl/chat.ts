import type { Action, ErrorRecord } from "#kernel/contracts/problems";
import { recordOf } from "#kernel/api";
import type { Question, UserInput } from "#kernel/contracts/events";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import type { Workspace } from "#kernel/contracts/kernel";
import { hasEndedInBackground, isMoving } from "#kernel/contracts/last-run";
import { type Model, MODELS, PROVIDERS } from "#kernel/contracts/models";
import type { Intent, Session, SessionState } from "#kernel/contracts/sessions";
import { SPENDING, type UsageTotal } from "#kernel/contracts/spending";
import type { Undo } from "#kernel/contracts/tokens";
import { chatActions } from "../actions.ts";
import { dismissIfEnded } from "../other-process.ts";
import { plain } from "../text.ts";
import { showRequests } from "../tui/requests.ts";
import type { Screen } from "../tui/screen.ts";
import { ModeCycle } from "./mode-cycle.ts";
import { offerNextStep } from "./next-step.ts";
import { OtherAnswers } from "./other-answers.ts";
import { statusLine } from "./status-line.ts";
import { toolOutputLines } from "./tool-output.ts";
import { Transcript } from "./transcript.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const TICK_MS = 100;
const ANSWERED = ["usage.no-approval", "usage.no-question"];
const TOTAL_MS = 1000;

export interface ChatOwner {
  /** An intent could not start, and nothing was logged. */
  refused(error: ErrorRecord, intent?: Intent): void;
  giveBack(messages: UserInput[]): void;
  runAction(action: Action): void;
}

const turnStart = ({ thread }: Session): number | undefined =>
  thread.activeEvents.findLast((event) => event.type === "user" && !event.steer)?.at;

/** One session as the REPL shows it. */
export class Chat {
  state: SessionState;
  status = "";
  isPlanning = false;
  readonly modes: ModeCycle;
  private readonly transcript: Transcript;
  private readonly otherAnswers = new OtherAnswers();
  private readonly undos: Undo[] = [];
  private model: Model | undefined;
  private planNotice: string | undefined;
  private total: UsageTotal | undefined;
  private totalTimer: NodeJS.Timeout | undefined;
  private spinner: NodeJS.Timeout | undefined;
  private stopAsking: Undo | undefined;
  /** Undefined while the last run is not one that has ended in the background. */
  private dismissal: Promise<void> | undefined;
  private startedAt = 0;
  private putAside: string | undefined;
  private isClosed = false;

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
    for (const event of session.streamed?.() ?? []) this.transcript.add(event);
    this.undos.push(
      session.onState(() => this.update()),
      offerNextStep(session, screen, (action) => owner.runAction(action)),
      session.onEvent((event) => {
        const answer = this.otherAnswers.lineFor(event);
        if (answer) screen.print([screen.output.paint("dim", answer)]);
        this.transcript.add(event);
        if ("seq" in event) this.totalTimer ??= setTimeout(() => void this.readTotal(), TOTAL_MS);
        if (event.type === "assistant") this.update();
        if (event.type !== "run-end") return;
        // A queued message starts its run before the session is idle.
        if (this.modes.isPlanPending) this.modes.settle();
        void this.readTotal();
      }),
      session.follow?.() ?? (() => undefined),
    );
    this.update();
    if (session.thread.events.length) void this.readTotal();
  }

  /** Starts asking what the session asks, beginning with an approval that an earlier run left waiting. */
  showRequests(): void {
    this.stopAsking ??= showRequests(
      this.session,
      this.screen,
      async (intent) => {
        if (intent.kind === "cancel") await this.stop();
        // Any other answer may begin with a slash, as a path does.
        else if (intent.kind === "answer" && intent.text.trim() === "/detach")
          this.owner.runAction({ label: "Continue in the background", command: ["detach"] });
        else await this.send(intent);
      },
      {
        putAside: (question) => (this.putAside = question.callId),
        giveBack: (text) => this.owner.giveBack([{ text }]),
      },
    );
  }

  hideRequests(): void {
    this.stopAsking?.();
    this.stopAsking = undefined;
  }

  /** A question that the user has closed, and that their next message answers. */
  get openQuestion(): Question | undefined {
    const { question } = this.state;
    return question?.callId === this.putAside ? question : undefined;
  }

  /** Whether the run would end with this process. */
  get runsHere(): boolean {
    return this.state.running && !this.state.elsewhere;
  }

  async send(intent: Intent): Promise<void> {
    this.otherAnswers.sent(intent, this.state);
    await this.session.send(intent).catch((thrown: unknown) => {
      const error = recordOf(thrown);
      if (!ANSWERED.includes(error.code)) return this.owner.refused(error, intent);
      this.screen.print([this.screen.output.paint("dim", "That request has already been answered.")]);
      if (intent.kind === "answer") this.owner.giveBack([intent]);
      if (intent.kind === "decide" && intent.note) this.owner.giveBack([{ text: intent.note }]);
    });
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
    const { running, resumable, queue, plan, approval, question, elsewhere } = this.state;
    const waiting = queue.map(({ text, steer, held }) =>
      paint(
        "dim",
        `${held ? "not sent (/continue sends it)" : steer ? "steering" : "queued"}: ${plain(text).replace(/\s+/g, " ")}`,
      ),
    );
    if (this.openQuestion)
      return [paint("yellow", `Your next message answers: ${plain(this.openQuestion.question)}`), ...waiting];
    if (approval || question) return waiting;
    if (!running)
      return [
        ...waiting,
        ...(resumable && !isMoving(this.session)
          ? [paint("dim", "The last turn is unfinished. Type /continue to finish it.")]
          : []),
      ];
    const elapsed = Date.now() - this.startedAt;
    const active = plan.find(({ status }) => status === "active");
    const done = plan.filter(({ status }) => status === "done").length;
    return [
      ...this.transcript.liveLines(width),
      `${paint("cyan", SPINNER.charAt((elapsed / TICK_MS) % SPINNER.length))} ${this.transcript.doing} ${paint("dim", `${Math.floor(elapsed / 1000)}s${elsewhere ? ` · in ${elsewhere}` : ""}`)}`,
      ...(this.transcript.runningCommands.size
        ? [paint("dim", `  ${elsewhere ? "" : "Ctrl-B run in background · "}Ctrl-O show output`)]
        : []),
      ...(active ? [paint("dim", `plan ${done}/${plan.length}: ${plain(active.text)}`)] : []),
      ...waiting,
    ];
  }

  /** A run in another process goes on. */
  async close({ keepsRun = false } = {}): Promise<void> {
    this.modes.settle();
    if (this.runsHere && !keepsRun) await this.stop();
    this.isClosed = true;
    this.hideRequests();
    for (const undo of this.undos.splice(0)) undo();
    this.spin(false);
    clearTimeout(this.totalTimer);
    await this.dismissal;
  }

  /** A short run does not ask the server for its window and prices, but the status line wants them. */
  private async inspect(model: Model): Promise<void> {
    if (model.info.contextWindow) return;
    await model.inspectOnce?.();
    this.update();
  }

  /** It reads the usage files, so during a run it is called at most once a second. */
  private async readTotal(): Promise<void> {
    clearTimeout(this.totalTimer);
    this.totalTimer = undefined;
    try {
      this.total = await (await this.workspace.find(SPENDING))?.totalOf(this.session.thread);
      this.update();
    } catch {
      // The /cost command hits the same error, and reports it.
    }
  }

  private spin(isOn: boolean): void {
    if (!isOn) clearInterval(this.spinner);
    this.spinner = isOn ? (this.spinner ?? setInterval(() => this.screen.requestRender(), TICK_MS)) : undefined;
  }

  private update(): void {
    if (this.isClosed) return;
    const { session } = this;
    const wasRunning = this.state.running && this.startedAt > 0;
    const { running, elsewhere, approval, question } = (this.state = session.state());
    if (question) this.otherAnswers.asked(question);
    if (!wasRunning) this.startedAt = (elsewhere && turnStart(session)) || Date.now();
    this.spin(running && !approval && !question);
    this.dismissal = hasEndedInBackground(session)
      ? (this.dismissal ?? dismissIfEnded(session, this.workspace))
      : undefined;
    if (!this.state.running && this.modes.isPlanPending) this.modes.settle();
    this.isPlanning = this.session.setting("agent") === PLAN_AGENT;
    this.status = statusLine(this.session, this.model, this.total, this.planNotice);
    this.screen.requestRender();
  }
}
