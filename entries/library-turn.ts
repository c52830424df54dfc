// One prompt of `runPrompt`, in this process or in the one that is running its thread.
import { randomUUID } from "node:crypto";
import type { LiveEvent, RunOutcome, ThreadEvent } from "../kernel/contracts/events.ts";
import { endOfRun, isMessageOf } from "../kernel/contracts/last-run.ts";
import { exactRequestId } from "../kernel/contracts/request-id.ts";
import { deliver, type Intent, type Session } from "../kernel/contracts/sessions.ts";
import type { ApprovalRequest, Decision } from "../kernel/contracts/tools.ts";
import { codeOf } from "../kernel/util/errors.ts";

interface TurnOptions {
  onEvent?(this: void, event: ThreadEvent | LiveEvent): void;
  approve?(request: ApprovalRequest): Decision | Promise<Decision>;
  signal?: AbortSignal;
}

export class LibraryTurn {
  private readonly id = randomUUID();
  /** Until then, the events and requests are those of a turn that someone else started. */
  private hasBegun = false;
  private accepted: Promise<void> | undefined;
  private text = "";
  private asked: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly options: TurnOptions,
  ) {}

  async run(prompt: string): Promise<RunOutcome & { thread: string; text: string }> {
    const { session, options } = this;
    const { signal, onEvent } = options;
    signal?.throwIfAborted();
    const done = new AbortController();
    session.onEvent((event) => {
      this.hasBegun ||= isMessageOf(event, this.id);
      if (!this.hasBegun && session.state().elsewhere) return;
      if (event.type === "assistant" && this.hasBegun) this.text = event.text;
      onEvent?.(event);
    });
    try {
      const outcome = await new Promise<RunOutcome>((resolve, reject) => {
        session.onState(() => void (done.signal.aborted || this.answerElsewhere().catch(reject)));
        const stop = (): void =>
          void this.stop().then((isWithdrawn) => isWithdrawn && resolve({ status: "cancelled" }), reject);
        signal?.addEventListener("abort", stop, { signal: done.signal });
        this.work(prompt).then(resolve, reject);
      });
      return { ...outcome, thread: session.thread.id, text: this.text };
    } finally {
      done.abort();
    }
  }

  /** A run in this process pauses for each approval. */
  private async work(prompt: string): Promise<RunOutcome> {
    const { session, options } = this;
    let onAccepted: (() => void) | undefined;
    this.accepted = new Promise((resolve) => (onAccepted = resolve));
    let outcome = await session.send({ kind: "prompt", text: prompt }, { id: this.id, onAccepted });
    for (let waiting; this.hasBegun && (waiting = session.state().approval);) {
      const decision = await this.decide(waiting.request);
      if (!decision) break;
      outcome = await session.send(decision).catch(async (error: unknown) => {
        if (!isAnswered(error)) throw error;
        return (await endOfRun(session, options.signal)) ?? { status: "cancelled" };
      });
    }
    return outcome;
  }

  /** A run in another process waits for its answer without pausing. */
  private async answerElsewhere(): Promise<void> {
    const { elsewhere, approval } = this.session.state();
    const subject = approval && exactRequestId(approval.request);
    if (!this.hasBegun || subject === this.asked) return;
    this.asked = subject;
    const decision = elsewhere && approval && (await this.decide(approval.request));
    if (decision)
      await deliver(this.session, decision).catch((error: unknown) => {
        if (!isAnswered(error)) throw error;
      });
  }

  private async decide(request: ApprovalRequest): Promise<Intent | undefined> {
    const decision = await this.options.approve?.(request);
    if (!decision || this.options.signal?.aborted) return undefined;
    return { kind: "decide", ...decision, callId: exactRequestId(request) };
  }

  /** True if the prompt was still waiting for another process's turn, which then goes on. */
  private async stop(): Promise<boolean> {
    const { session, id } = this;
    const { running, elsewhere } = session.state();
    const isWaiting = !this.hasBegun && Boolean(elsewhere ?? (!running && session.thread.writtenBy()));
    if (isWaiting) await this.accepted;
    await deliver(session, isWaiting && !this.hasBegun ? { kind: "unqueue", id } : { kind: "cancel" });
    return isWaiting && !this.hasBegun;
  }
}

const isAnswered = (error: unknown): boolean => codeOf(error) === "usage.no-approval";
