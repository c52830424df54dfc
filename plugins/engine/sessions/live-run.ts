import { blocksOf, loadWorking, messageOf, recordOf, SleepyError } from "#kernel/api";
import { type Agent, AGENTS } from "#kernel/contracts/agents";
import type { Attachment, EventOf, LiveEvent, Question, UserInput } from "#kernel/contracts/events";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import type { ToolCall } from "#kernel/contracts/models";
import { storedOffers } from "#kernel/contracts/permission-rules";
import { type Run, RUN_HOOKS, type RunHook } from "#kernel/contracts/runs";
import type { SettingOverrides, Settings } from "#kernel/contracts/settings";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";
import {
  APPROVAL_MODE_NAMES,
  type ApprovalMode,
  type ApprovalRequest,
  type Decision,
  type Effect,
} from "#kernel/contracts/tools";
import { hasReferences, readMessage, type ReadMessage, stored } from "./fixed-message.ts";
import type { PendingInput } from "./pending-input.ts";
import { openCalls, queueOf, storedDecision } from "./log-state.ts";
import { RunPolicy } from "./run-policy.ts";
import type { RunSetup } from "./run-setup.ts";
import { policyKeys, policyOf } from "./saved-policy.ts";

export interface LiveRunOptions extends RunSetup {
  thread: Thread;
  log: ThreadWriter;
  countsFrom: EventOf<"run-start"> | undefined;
  /** The run that it continues preferred the sandbox. */
  wasInAutoMode?: boolean;
  signal: AbortSignal;
  parent: Run | undefined;
  pendingInput: PendingInput;
  attended: boolean;
  background?: boolean;
  emit: (event: LiveEvent) => void;
}

export class LiveRun implements Run {
  readonly thread: Thread;
  readonly log: ThreadWriter;
  readonly scope: Scope;
  readonly settings: Settings;
  readonly policy: RunPolicy;
  readonly agent: Agent;
  readonly countsFrom: EventOf<"run-start"> | undefined;
  readonly signal: AbortSignal;
  readonly parent: Run | undefined;
  /** Set when the run is being paused in order to move it. */
  pauseReason?: SleepyError;
  private readonly deferred: Promise<unknown>[] = [];
  private readonly attachedToAnswers = new Map<string, Attachment[]>();
  private loadedHooks?: Promise<RunHook[]>;
  private pauseError?: SleepyError;

  constructor(private readonly parts: LiveRunOptions) {
    this.thread = parts.thread;
    this.log = parts.log;
    this.scope = parts.scope;
    const above = parts.parent instanceof LiveRun ? parts.parent.policy : undefined;
    this.policy = new RunPolicy(
      parts.scope.settings,
      [parts.agent, ...parts.earlierAgents],
      above,
      parts.wasInAutoMode,
    );
    this.settings = this.policy.settings;
    this.agent = parts.agent;
    this.countsFrom = parts.countsFrom;
    this.signal = parts.signal;
    this.parent = parts.parent;
  }

  get overrides(): SettingOverrides {
    return { ...this.parts.overrides, ...this.policy.tightened };
  }

  get limitedBy(): Agent[] {
    return [...this.policy.agents, ...(this.parent?.limitedBy ?? [])];
  }

  get approvalMode(): ApprovalMode {
    const ofAgents = this.policy.agents.map(({ approval }) => approval);
    const modes = [this.settings.get("approvalMode"), ...ofAgents, this.parent?.approvalMode];
    return APPROVAL_MODE_NAMES.find((mode) => modes.includes(mode)) ?? "ask";
  }

  get prefersSandbox(): boolean {
    return this.policy.prefersSandbox;
  }

  get attended(): boolean {
    return this.parent?.attended ?? this.parts.attended;
  }

  /** Applies what is stricter in `values` from the next call, and logs it for whoever resumes the run. */
  async tighten(values: SettingOverrides): Promise<void> {
    const { policy } = this;
    const record = (): void => void this.log.append({ type: "terms", ...policy.terms });
    if (policy.tighten(values)) record();
    if (typeof values.agent === "string" && policy.limitBy(await (await this.scope.get(AGENTS)).get(values.agent)))
      record();
  }

  /** As `tighten`, with the policy that a new run would have after the settings files have changed. */
  async tightenTo(workspace: Workspace, overrides: SettingOverrides): Promise<void> {
    const scope = await workspace.openRun(overrides);
    const { settings } = scope;
    await scope.dispose();
    // A file that is half typed says nothing about what the user wants.
    if (settings.problems.some(({ severity }) => severity === "error")) return;
    const all = Object.fromEntries(policyKeys(settings).map((key) => [key, settings.get(key)]));
    await this.tighten({ ...all, approvalMode: policyOf(settings).approvalMode });
  }

  /** A notice for the user, if the run continues with stricter settings than a new one would have. */
  get keptPolicyNotice(): string | undefined {
    const { kept, earlierAgents } = this.parts;
    const named = [
      ...Object.entries(kept).map(([key, value]) => `${key} ${JSON.stringify(value)}`),
      ...earlierAgents.map(({ name }) => `the limits of the ${name} agent`),
    ];
    if (!named.length) return undefined;
    return `This run keeps its stricter settings: ${named.join(", ")}. A new message uses your current settings.`;
  }

  emit(event: LiveEvent): void {
    this.parts.emit(event);
  }

  defer(work: Promise<unknown>): void {
    const told = work.catch((error: unknown) =>
      this.log.append({ type: "notice", level: "warning", text: messageOf(error), actions: recordOf(error).actions }),
    );
    // If the log cannot be written, the run's next event says so.
    this.deferred.push(told.catch(() => undefined));
  }

  async finishDeferred(): Promise<void> {
    await Promise.all(this.deferred.splice(0));
  }

  async close(): Promise<void> {
    this.policy.close();
    await this.parts.scope.dispose();
  }

  openCalls(): ToolCall[] {
    return openCalls(this.thread.activeEvents);
  }

  hooks(): Promise<RunHook[]> {
    return (this.loadedHooks ??= loadWorking(
      this.scope,
      RUN_HOOKS,
      (error) =>
        this.log.append({ type: "notice", level: "warning", text: messageOf(error), actions: recordOf(error).actions }),
      ({ when }) =>
        !when ||
        Boolean((when.background && this.parts.background) || when.anySetting?.some((key) => this.settings.get(key))),
    ));
  }

  approve(request: ApprovalRequest, effects: Effect[]): Promise<Decision> {
    const { callId, fingerprint } = request;
    return this.parts.pendingInput.enqueue(async () => {
      const given = storedDecision(this.thread.activeEvents, callId, fingerprint);
      if (given) return given;
      const { approved, note, remember, offer } = await this.decisionOn(request, effects);
      return this.log.append({ type: "approval", callId, fingerprint, approved, note, remember, offer });
    });
  }

  async ask(question: Question): Promise<string | undefined> {
    const answer = await this.answerTo(question);
    const attachments = answer && stored(answer, this.log).attachments;
    const { callId } = question;
    if (attachments?.length) this.attachedToAnswers.set(callId, [...(this.attachedTo(callId) ?? []), ...attachments]);
    return answer?.text;
  }

  attachedTo(callId: string): Attachment[] | undefined {
    return this.attachedToAnswers.get(callId);
  }

  async takeSteering(): Promise<boolean> {
    let taken = false;
    for (const { id, steer, ...input } of queueOf(this.thread.activeEvents)) {
      if (steer && (await this.addQueued(id, input, true))) taken = true;
    }
    return taken;
  }

  /** Logs a user's message, after the hooks have seen it. Throws if one of them refuses it. */
  async addMessage(
    message: ReadMessage,
    { replaces, ...marks }: { steer?: boolean; queueId?: string; intentId?: string; replaces?: number } = {},
  ): Promise<void> {
    let input = stored(message, this.log);
    for (const hook of await this.hooks()) input = (await hook.onPrompt?.(input, this, replaces)) ?? input;
    // A hook may have added a reference, and the queue of an earlier release contains them.
    if (hasReferences(input)) input = stored(await readMessage(input, this), this.log);
    if (replaces !== undefined) this.rewindBefore(replaces);
    this.closeOpenCalls("Not run: the user sent a new message instead.");
    this.log.append({ type: "user", text: input.text, attachments: input.attachments, using: message.using, ...marks });
  }

  /** False if a hook refused the message, which then leaves the queue with a notice. */
  async addQueued(id: string, input: UserInput, steer?: boolean): Promise<boolean> {
    try {
      await this.addMessage(input, { steer, queueId: id });
      return true;
    } catch (error) {
      this.signal.throwIfAborted();
      this.log.append({ type: "unqueued", id });
      this.log.append({
        type: "notice",
        level: "warning",
        text: `A queued message was not sent. ${messageOf(error)}`,
        actions: recordOf(error).actions,
      });
      return false;
    }
  }

  closeOpenCalls(text: string): void {
    for (const { id, name } of this.openCalls()) {
      // A call that the sandbox blocked has run, and the model must not be told otherwise.
      const output = blocksOf(id, this.thread.activeEvents).at(-1)?.text;
      this.log.append({ type: "tool-result", callId: id, tool: name, status: "cancelled", text: output ?? text });
    }
  }

  private async answerTo(question: Question): Promise<ReadMessage | undefined> {
    const { parent } = this;
    if (parent instanceof LiveRun) return parent.answerTo(question);
    if (!this.parts.attended) return undefined;
    const { pendingInput } = this.parts;
    return pendingInput.enqueue(() =>
      pendingInput.awaitAnswer(question, this.signal, () => this.log.append({ type: "question", ...question })),
    );
  }

  /** The queue stays as it is, although the rewind brings back messages that were sent, and drops those that wait. */
  private rewindBefore(seq: number): void {
    const waiting = queueOf(this.thread.activeEvents);
    this.log.append({ type: "rewind", to: seq - 1 });
    for (const { id } of queueOf(this.thread.activeEvents)) this.log.append({ type: "unqueued", id });
    for (const message of waiting) this.log.append({ type: "queued", ...message });
  }

  private async decisionOn(request: ApprovalRequest, effects: Effect[]): Promise<Decision> {
    // The first request pauses the run. Parallel calls ask when it resumes.
    if (this.pauseError) throw this.pauseError;
    const announce = (): void => void this.log.append({ type: "approval-request", ...request });
    if (this.parts.attended && !this.parent) {
      const decision = await this.parts.pendingInput.awaitDecision(request, effects, this.signal, announce);
      if (decision) return decision;
    } else announce();
    if (this.parent)
      return this.parent.approve(
        { agent: this.agent.name, ...request, callId: `${this.thread.id}/${request.callId}` },
        effects,
      );
    this.pauseError = new SleepyError({
      code: "paused.approval",
      problem: `Approval is needed: ${request.title}. ${request.reason} ${request.question ?? ""}`.trimEnd(),
      next: "The run is paused until you answer.",
      actions: [
        { label: "Approve", command: ["approve"] },
        ...storedOffers(request).map(({ text, option }) => ({ label: `Allow ${text}`, command: ["approve", option] })),
        { label: "Reject", command: ["reject"] },
      ],
    });
    throw this.pauseError;
  }
}
