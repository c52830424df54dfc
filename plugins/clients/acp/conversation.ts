import { randomUUID } from "node:crypto";
import type {
  ContentBlock,
  LoadSessionResponse,
  McpServer,
  PromptResponse,
  StopReason,
} from "@agentclientprotocol/sdk";
import {
  actionsOf,
  codeOf,
  exactRequestId,
  formatProblem,
  messageOf,
  recordOf,
  SleepyError,
  TRUST_ACTION,
} from "#kernel/api";
import { COMMANDS } from "#kernel/contracts/commands";
import { MOVED_TO_BACKGROUND, type Question, type RunOutcome, type UserInput } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { hasEndedInBackground } from "#kernel/contracts/last-run";
import { MCP } from "#kernel/contracts/mcp";
import { storedOffers } from "#kernel/contracts/permission-rules";
import type { Action } from "#kernel/contracts/problems";
import { RUN_LIST } from "#kernel/contracts/run-list";
import { deliver, type Intent, type Session, type SessionState } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import { actionLines } from "./actions.ts";
import { availableCommands } from "./commands.ts";
import { asMessage, ClientDialogs } from "./dialogs.ts";
import { protocolError, sentenceOf } from "./errors.ts";
import { inputOf } from "./input.ts";
import { serverOf } from "./mcp-servers.ts";
import { Options } from "./options.ts";
import type { Peer } from "./peer.ts";
import { askPermission } from "./permission.ts";
import { Relay } from "./relay.ts";
import { hunkDiffs, wholeDiffs } from "./tool-calls.ts";

const CONTINUE: Action = { label: "Continue", command: ["continue"] };

/** One session of the protocol: a thread, and what the client is told and asked about it. */
export class Conversation {
  readonly options: Options;
  private readonly relay: Relay;
  private readonly life = new AbortController();
  private readonly undos: Undo[];
  private sessionUndos: Undo[] = [];
  private turn = new AbortController();
  private asking: { subject: string; abort: AbortController } | undefined;
  /** Ends the open prompt while its run continues. */
  private yieldTurn: (() => void) | undefined;
  /** The ids of the client's own messages, which it has drawn itself. */
  private readonly sent = new Set<string | undefined>();
  private unfollow: Undo | undefined;
  private isEndShown = false;
  private servers: McpServer[] = [];
  private detachServers: Undo | undefined;

  constructor(
    readonly peer: Peer,
    readonly workspace: Workspace,
    private session: Session,
  ) {
    this.relay = new Relay(peer, workspace.root);
    this.options = new Options(peer, workspace, () => this.session);
    this.undos = [workspace.onReload(() => this.inBackground(() => this.tellCommands()))];
    this.listen();
  }

  /** Whether the run is in this process. */
  get running(): boolean {
    const { running, elsewhere } = this.session.state();
    return running && !elsewhere;
  }

  async begin(servers: McpServer[], history?: "replay"): Promise<LoadSessionResponse> {
    this.servers = servers;
    await this.attachServers();
    if (history) for (const event of this.session.thread.activeEvents) this.relay.add(event);
    const description = await this.options.describe();
    // A client drops updates for a session that it has not heard of, so these follow the response.
    setTimeout(() => {
      this.inBackground(async () => this.follow());
      this.inBackground(() => this.tellCommands());
      this.inBackground(() => this.sendOpeningNotices());
      this.inBackground(() => this.options.listModels(this.life.signal));
    });
    return description;
  }

  async prompt(blocks: ContentBlock[], withdrawn: AbortSignal): Promise<PromptResponse> {
    if (this.turn.signal.aborted) this.turn = new AbortController();
    const { signal } = this.turn;
    // The signal also fires when the connection closes, and by the next timer `leave` has told the two apart.
    const withdraw = (): void => void setTimeout(() => this.life.signal.aborted || void this.cancel());
    withdrawn.addEventListener("abort", withdraw);
    try {
      this.follow();
      const intent = await this.intentOf(inputOf(blocks, this.workspace.settings.get("attachmentMaxChars")), signal);
      // A command may have changed the mode, which the client shows during the run.
      if (intent) await this.options.tell();
      const outcome = intent && !signal.aborted ? await this.send(intent) : undefined;
      if (outcome?.report) {
        this.peer.say(`\n\n${asMessage(outcome.report.text)}`);
        this.sayActions(actionsOf(outcome.report));
      }
      await this.options.tell();
      await this.options.tellUsage();
      return { stopReason: signal.aborted ? "cancelled" : this.stopReasonOf(outcome) };
    } catch (error) {
      if (signal.aborted) return { stopReason: "cancelled" };
      throw protocolError(recordOf(error), this.workspace);
    } finally {
      withdrawn.removeEventListener("abort", withdraw);
    }
  }

  /** The protocol has no queue to show, so waiting messages are cancelled with the turn. */
  async cancel(): Promise<void> {
    this.turn.abort();
    if (!this.session.state().running) return;
    await this.session.send({ kind: "cancel" });
    for (const { id } of this.session.state().queue) await this.session.send({ kind: "unqueue", id });
  }

  /** Ends the client's own run. One in another process goes on. */
  async close(): Promise<void> {
    if (this.running) await this.cancel();
    this.turn.abort();
    this.yieldTurn?.();
    this.leave();
  }

  /** Stops speaking to the client. A run is not touched. */
  leave(): void {
    this.life.abort();
    this.detachServers?.();
    this.asking?.abort.abort();
    for (const undo of [...this.undos.splice(0), ...this.sessionUndos.splice(0)]) undo();
    this.unfollow?.();
  }

  private listen(): void {
    for (const undo of this.sessionUndos) undo();
    this.unfollow?.();
    this.unfollow = undefined;
    this.sessionUndos = [
      this.session.onEvent((event) => {
        if (event.type !== "user" || !this.sent.delete(event.queueId ?? event.intentId)) this.relay.add(event);
      }),
      this.session.onState(() => {
        this.askIfNeeded(this.session.state());
        this.dismissIfEnded();
      }),
    ];
  }

  /** Shows what other processes do with the thread. */
  private follow(): void {
    this.unfollow ??= this.session.follow?.();
  }

  private dismissIfEnded(): void {
    const { session, workspace, isEndShown } = this;
    this.isEndShown = hasEndedInBackground(session);
    if (this.isEndShown && !isEndShown)
      this.inBackground(async () => (await workspace.find(RUN_LIST))?.dismiss(session.thread.id));
  }

  private async attachServers(): Promise<void> {
    this.detachServers?.();
    this.detachServers = undefined;
    if (!this.servers.length) return;
    const mcp = await this.workspace.find(MCP);
    this.detachServers = mcp?.attach(this.session.thread.id, this.servers.map(serverOf));
    if (!mcp)
      setTimeout(() => this.peer.notice("warning", "MCP is turned off, so this client's servers are not used."));
  }

  private async intentOf(input: UserInput, signal: AbortSignal): Promise<Intent | undefined> {
    const { peer, workspace } = this;
    const dialogs = new ClientDialogs(peer, signal);
    const result = await (
      await workspace.find(COMMANDS)
    )
      ?.runSlash(input.text, { workspace, dialogs, signal, session: async () => this.session })
      .finally(() => dialogs.endProgress());
    const { question } = this.session.state();
    if (!result) return question ? { kind: "answer", callId: question.callId, ...input } : { kind: "prompt", ...input };
    const { text, switchTo, intent } = result;
    if (text) peer.say(asMessage(text));
    this.sayActions(actionsOf(result));
    if (switchTo && switchTo.thread.id !== this.session.thread.id) {
      if (this.running) await this.session.send({ kind: "cancel" });
      this.session = switchTo;
      this.listen();
      this.follow();
      await this.attachServers();
      peer.notice("info", `This conversation continues in thread ${switchTo.thread.id}.`);
    }
    return intent?.kind === "prompt" && input.attachments
      ? { ...intent, attachments: [...(intent.attachments ?? []), ...input.attachments] }
      : intent;
  }

  /** Undefined when the run has asked a question, which the next prompt answers. */
  private send(intent: Intent): Promise<RunOutcome | undefined> {
    return new Promise((resolve, reject) => {
      const earlier = this.yieldTurn;
      const own = (this.yieldTurn = () => (earlier?.(), resolve(undefined)));
      const id = randomUUID();
      this.sent.add(id);
      void this.session
        .send(intent, { id })
        .then(resolve, reject)
        .finally(() => {
          if (this.yieldTurn === own) this.yieldTurn = undefined;
        });
    });
  }

  private stopReasonOf(outcome: RunOutcome | undefined): StopReason {
    if (!outcome) return "end_turn";
    const { status, error } = outcome;
    if (status === "cancelled") return "cancelled";
    if (!error || error.code === MOVED_TO_BACKGROUND) return "end_turn";
    if (error.code === "model.refused") return "refusal";
    if (error.code === "model.cut-off") return "max_tokens";
    if (status === "failed") throw new SleepyError(error);
    this.peer.notice("warning", sentenceOf(error), actionsOf(outcome.report ? {} : { actions: [CONTINUE] }, error));
    return error.code === "paused.steps" ? "max_turn_requests" : "end_turn";
  }

  private sayActions(actions: Action[]): void {
    if (actions.length) this.peer.say(asMessage(actionLines(actions, this.workspace).join("\n")));
  }

  private askIfNeeded({ running, approval, question }: SessionState): void {
    // The same request is a new object when it comes from the log, or from another process.
    const waiting = approval ? exactRequestId(approval.request) : question?.callId;
    const subject = running ? waiting : undefined;
    if (subject === this.asking?.subject) return;
    this.asking?.abort.abort();
    this.asking = subject === undefined ? undefined : { subject, abort: new AbortController() };
    if (!this.asking) return;
    const { signal } = this.asking.abort;
    if (approval) this.inBackground(() => this.decide(approval, signal));
    else if (question) this.askQuestion(question);
  }

  private async decide(
    { request, effects }: NonNullable<SessionState["approval"]>,
    signal: AbortSignal,
  ): Promise<void> {
    const { root } = this.workspace;
    const diffs = effects ? wholeDiffs(effects) : hunkDiffs(request.effects, root);
    this.relay.keepDiffs(request.callId, diffs);
    const decision = await askPermission(this.peer, { request, diffs, root }, signal).catch(async (error: unknown) => {
      // If the client has gone, `leave` comes first and the run pauses.
      await new Promise((resolve) => setTimeout(resolve));
      // Another process has its own user to ask.
      return this.running
        ? { approved: false, note: `The client could not ask the user: ${messageOf(error)}` }
        : undefined;
    });
    if (signal.aborted) return;
    // A client also withdraws its dialogs when it closes, so only session/cancel stops another process's run.
    if (!decision) return this.running ? this.cancel() : undefined;
    await deliver(this.session, { kind: "decide", callId: exactRequestId(request), ...decision }).catch(
      (error: unknown) => {
        // Another client was quicker.
        if (codeOf(error) !== "usage.no-approval") throw error;
      },
    );
  }

  /** Every client can show a message and send a prompt. */
  private askQuestion({ question, options = [] }: Question): void {
    this.peer.say([`\n\n${question}\n`, ...options.map((option) => `- ${option}`)].join("\n"));
    this.yieldTurn?.();
  }

  private async tellCommands(): Promise<void> {
    this.peer.update({
      sessionUpdate: "available_commands_update",
      availableCommands: await availableCommands(this.workspace),
    });
  }

  private async sendOpeningNotices(): Promise<void> {
    const { peer, workspace } = this;
    const { running, approval, resumable } = this.session.state();
    if (approval && !running)
      peer.notice("warning", `This needs your approval: ${approval.request.question ?? `${approval.request.title}.`}`, [
        { label: "Approve", command: ["approve"] },
        ...storedOffers(approval.request).map(({ text, option }) => ({
          label: `Approve, and allow ${text}`,
          command: ["approve", option],
        })),
        { label: "Reject", command: ["reject"] },
        { label: "See the request", command: ["continue"] },
      ]);
    else if (resumable) peer.notice("info", "The last turn is unfinished.", [CONTINUE]);
    const needsTrust = (await workspace.trust.pending()).length > 0;
    const trust = needsTrust ? [{ label: "See what is waiting", command: ["trust", "--list"] }, TRUST_ACTION] : [];
    if (needsTrust)
      peer.notice("warning", "Some of this folder's configuration is not loaded until you trust it.", trust);
    for (const problem of workspace.settings.problems) {
      const actions = actionsOf(problem).filter(({ command }) => !needsTrust || command.join(" ") !== "trust");
      peer.notice(problem.severity, formatProblem(problem), actions);
    }
  }

  /** For work that no request waits on. */
  private inBackground(work: () => Promise<unknown>): void {
    if (this.life.signal.aborted) return;
    work().catch((error: unknown) => process.stderr.write(`${sentenceOf(recordOf(error))}\n`));
  }
}
