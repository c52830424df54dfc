import { Queue } from "#kernel/api";
import type { Question } from "#kernel/contracts/events";
import type { ApprovalRequest, Decision, Effect } from "#kernel/contracts/tools";
import type { ReadMessage } from "./fixed-message.ts";

interface Waiting<Subject, Answer> {
  subject: Subject;
  answer(value: Answer): void;
}

/** The approval or question that a run is waiting on. The user gets one at a time. */
export class PendingInput {
  /** Answering undefined leaves the request in the log, for later. */
  approval?: Waiting<{ request: ApprovalRequest; effects: Effect[] }, Decision | undefined>;
  question?: Waiting<Question, ReadMessage>;
  private readonly queue = new Queue();

  constructor(private readonly onChange: () => void) {}

  /** Parallel calls and subagents ask in turn. */
  enqueue<Result>(ask: () => Promise<Result>): Promise<Result> {
    return this.queue.run(ask);
  }

  /** `announce` logs the request once an answer can be taken, since a listener may answer at once. */
  awaitDecision(
    request: ApprovalRequest,
    effects: Effect[],
    signal: AbortSignal,
    announce: () => void,
  ): Promise<Decision | undefined> {
    return this.wait<Decision | undefined>(
      (answer) => (this.approval = answer && { subject: { request, effects }, answer }),
      signal,
      announce,
    );
  }

  awaitAnswer(question: Question, signal: AbortSignal, announce: () => void): Promise<ReadMessage> {
    return this.wait<ReadMessage>(
      (answer) => (this.question = answer && { subject: question, answer }),
      signal,
      announce,
    );
  }

  private async wait<Answer>(
    hold: (answer?: (value: Answer) => void) => void,
    signal: AbortSignal,
    announce: () => void,
  ): Promise<Answer> {
    signal.throwIfAborted();
    let onAbort = (): void => undefined;
    try {
      return await new Promise<Answer>((resolve, reject) => {
        onAbort = () => reject(signal.reason as Error);
        signal.addEventListener("abort", onAbort);
        hold((value) => {
          hold();
          resolve(value);
        });
        announce();
      });
    } finally {
      signal.removeEventListener("abort", onAbort);
      hold();
      this.onChange();
    }
  }
}
