import type {
  ContentBlock,
  LoadSessionResponse,
  McpServer,
  PromptResponse,
  StopReason,
} from "@agentclientprotocol/sdk";
import { actionsOf, formatProblem, messageOf, recordOf, requestId, SleepyError, TRUST_ACTION } from "#kernel/api";
import { COMMANDS } from "#kernel/contracts/commands";
import type { Question, RunOutcome, UserInput } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { MCP } from "#kernel/contracts/mcp";
import { storedOffers } from "#kernel/contracts/permission-rules";
import type { Action } from "#kernel/contracts/problems";
import type { Intent, Session, SessionState } from "#kernel/contracts/sessions";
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

const FOLLOW_MS = 1000;
const CONTINUE: Action = { label: "Continue", command: ["continue"] };

/** One session of the protocol: a thread, and what the client is told and asked about it. */
export class Conversation {
  readonly options: Options;
  private readonly relay: Relay;
  private readonly life = new AbortController();
  private readonly undos: Undo[];
  private sessionUndos: Undo[] = [];
  private turn = new AbortController();
  private asking: { subject: unknown; abort: AbortController } | undefined;
  /** Ends the open prompt while its run continues. */
  private yieldTurn: (() => void) | undefined;
  private servers: McpServer[] = [];
  private detachServers: Undo | undefined;

  constructor(
    readonly peer: Peer,
    readonly workspace: Workspace,
    private session: Session,
  ) {
    this.relay = new Relay(peer, workspace.root);
    this.options = new Options(peer, workspace, () => this.session);
    const following = setInterval(() => this.inBackground(async () => this.catchUp()), FOLLOW_MS);
    this.undos = [
      () => clearInterval(following),
      workspace.onReload(() => this.inBackground(() => this.tellCommands())),
    ];
    this.listen();
  }

  get running(): boolean {
    return this.session.state().running;
  }

  async begin(servers: McpServer[], history?: "replay"): Promise<LoadSessionResponse> {
    this.servers = servers;
    await this.attachServers();
    if (history) for (const event of this.session.thread.activeEvents) this.relay.add(event);
    const description = await this.options.describe();
    // A client drops updates for a session that it has not heard of, so these follow the response.
    setTimeout(() => {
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
      this.catchUp();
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
    if (!this.running) return;
    await this.session.send({ kind: "cancel" });
    for (const { id } of this.session.state().queue) await this.session.send({ kind: "unqueue", id });
  }

  /** Stops speaking to the client. A run is not touched. */
  leave(): void {
    this.life.abort();
    this.detachServers?.();
    this.asking?.abort.abort();
    for (const undo of [...this.undos.splice(0), ...this.sessionUndos.splice(0)]) undo();
  }

  private listen(): void {
    for (const undo of this.sessionUndos) undo();
    this.sessionUndos = [
      // The client has drawn its own messages.
      this.session.onEvent((event) => (event.type === "user" && this.running ? undefined : this.relay.add(event))),
      this.session.onState(() => this.askIfNeeded(this.session.state())),
    ];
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

  /** Shows what another process has added to the thread. */
  private catchUp(): void {
    if (!this.running) this.session.thread.refresh();
  }

  private async intentOf(input: UserInput, signal: AbortSignal): Promise<Intent | undefined> {
    const { peer, workspace } = this;
    const dialogs = new ClientDialogs(peer, signal);
    const result = await (
      await workspace.find(COMMANDS)
    )
      ?.runSlash(input.text, { workspace, dialogs, signal, session: async () => this.session })
      .finally(() => dialogs.endProgress());
    if (!result) return { kind: this.session.state().question ? "answer" : "prompt", ...input };
    const { text, switchTo, intent } = result;
    if (text) peer.say(asMessage(text));
    this.sayActions(actionsOf(result));
    if (switchTo && switchTo.thread.id !== this.session.thread.id) {
      await this.session.send({ kind: "cancel" });
      this.session = switchTo;
      this.listen();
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
      void this.session
        .send(intent)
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
    if (!error) return "end_turn";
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
    // A request that another process has logged is for that process to ask.
    const subject = running ? (approval?.request ?? question) : undefined;
    if (subject === this.asking?.subject) return;
    this.asking?.abort.abort();
    this.asking = subject && { subject, abort: new AbortController() };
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
      return { approved: false, note: `The client could not ask the user: ${messageOf(error)}` };
    });
    if (signal.aborted) return;
    if (decision) await this.session.send({ kind: "decide", callId: requestId(request), ...decision });
    else await this.cancel();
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
    else if (resumable && !this.session.thread.writtenBy())
      peer.notice("info", "The last turn is unfinished.", [CONTINUE]);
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
