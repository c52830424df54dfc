import { loadWorking, messageOf, SleepyError } from "#kernel/api";
import type { Agent } from "#kernel/contracts/agents";
import type { LiveEvent, Question, UserInput } from "#kernel/contracts/events";
import type { Scope } from "#kernel/contracts/kernel";
import type { ToolCall } from "#kernel/contracts/models";
import { type Run, RUN_HOOKS, type RunHook } from "#kernel/contracts/runs";
import type { SettingOverrides, Settings } from "#kernel/contracts/settings";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";
import type { ApprovalMode, ApprovalRequest, Decision, Effect } from "#kernel/contracts/tools";
import type { Attendant } from "./attendant.ts";
import { openCalls, queueOf, storedDecision } from "./log-state.ts";

const STRICTEST_FIRST: ApprovalMode[] = ["ask", "auto-edits", "open"];

export interface RunParts {
  thread: Thread;
  log: ThreadWriter;
  scope: Scope;
  agent: Agent;
  overrides: SettingOverrides;
  signal: AbortSignal;
  parent: Run | undefined;
  attendant: Attendant;
  attended: boolean;
  emit: (event: LiveEvent) => void;
}

export class LiveRun implements Run {
  readonly thread: Thread;
  readonly log: ThreadWriter;
  readonly scope: Scope;
  readonly settings: Settings;
  readonly overrides: SettingOverrides;
  readonly agent: Agent;
  readonly approvalMode: ApprovalMode;
  readonly signal: AbortSignal;
  readonly parent: Run | undefined;
  private readonly deferred: Promise<unknown>[] = [];
  private loadedHooks?: Promise<RunHook[]>;
  private parked?: SleepyError;

  constructor(private readonly parts: RunParts) {
    this.thread = parts.thread;
    this.log = parts.log;
    this.scope = parts.scope;
    this.settings = parts.scope.settings;
    this.overrides = parts.overrides;
    this.agent = parts.agent;
    this.signal = parts.signal;
    this.parent = parts.parent;
    const modes = [this.settings.get("approvalMode"), this.agent.approval, this.parent?.approvalMode];
    this.approvalMode = STRICTEST_FIRST.find((mode) => modes.includes(mode)) ?? "ask";
  }

  get attended(): boolean {
    return this.parent?.attended ?? this.parts.attended;
  }

  emit(event: LiveEvent): void {
    this.parts.emit(event);
  }

  defer(work: Promise<unknown>): void {
    const told = work.catch((error: unknown) =>
      this.log.append({ type: "notice", level: "warning", text: messageOf(error) }),
    );
    // If the log cannot be written, the run's next event says so.
    this.deferred.push(told.catch(() => undefined));
  }

  async finishDeferred(): Promise<void> {
    await Promise.all(this.deferred.splice(0));
  }

  openCalls(): ToolCall[] {
    return openCalls(this.thread.activeEvents);
  }

  hooks(): Promise<RunHook[]> {
    return (this.loadedHooks ??= loadWorking(this.scope, RUN_HOOKS, (error) =>
      this.log.append({ type: "notice", level: "warning", text: messageOf(error) }),
    ));
  }

  approve(request: ApprovalRequest, effects: Effect[]): Promise<Decision> {
    const { callId, fingerprint } = request;
    return this.parts.attendant.inTurn(async () => {
      const stored = storedDecision(this.thread.activeEvents, callId, fingerprint);
      if (stored) return stored;
      const { approved, note, remember } = await this.decisionOn(request, effects);
      return this.log.append({ type: "approval", callId, fingerprint, approved, note, remember });
    });
  }

  async ask(question: Question): Promise<string | undefined> {
    if (this.parent) return this.parent.ask(question);
    if (!this.parts.attended) return undefined;
    const { attendant } = this.parts;
    return attendant.inTurn(() =>
      attendant.awaitAnswer(question, this.signal, () => this.log.append({ type: "question", ...question })),
    );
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
    typed: UserInput,
    { replaces, ...marks }: { steer?: boolean; queueId?: string; replaces?: number } = {},
  ): Promise<void> {
    let input = typed;
    for (const hook of await this.hooks()) input = (await hook.onPrompt?.(input, this)) ?? input;
    if (replaces !== undefined) {
      this.log.append({ type: "rewind", to: replaces - 1 });
      // The replaced message may have come from the queue, where the rewind has put it again.
      for (const { id } of queueOf(this.thread.activeEvents)) this.log.append({ type: "unqueued", id });
    }
    this.closeOpenCalls("Not run: the user sent a new message instead.");
    this.log.append({ type: "user", text: input.text, attachments: input.attachments, using: typed.using, ...marks });
  }

  /** False if a hook refused the message, which then leaves the queue with a notice. */
  async addQueued(id: string, input: UserInput, steer?: boolean): Promise<boolean> {
    try {
      await this.addMessage(input, { steer, queueId: id });
      return true;
    } catch (error) {
      this.signal.throwIfAborted();
      this.log.append({ type: "unqueued", id });
      this.log.append({ type: "notice", level: "warning", text: `A queued message was not sent. ${messageOf(error)}` });
      return false;
    }
  }

  closeOpenCalls(text: string): void {
    for (const { id, name } of this.openCalls())
      this.log.append({ type: "tool-result", callId: id, tool: name, status: "cancelled", text });
  }

  private async decisionOn(request: ApprovalRequest, effects: Effect[]): Promise<Decision> {
    // One request parks the run; calls beside it ask when it resumes.
    if (this.parked) throw this.parked;
    const announce = (): void => void this.log.append({ type: "approval-request", ...request });
    if (this.parts.attended && !this.parent) {
      const decision = await this.parts.attendant.awaitDecision(request, effects, this.signal, announce);
      if (decision) return decision;
    } else announce();
    if (this.parent)
      return this.parent.approve(
        { agent: this.agent.name, ...request, callId: `${this.thread.id}/${request.callId}` },
        effects,
      );
    this.parked = new SleepyError({
      code: "paused.approval",
      problem: `Approval is needed: ${request.title}. ${request.reason}`,
      next: 'Run "sleepycode approve" or "sleepycode reject" to go on.',
    });
    throw this.parked;
  }
}
