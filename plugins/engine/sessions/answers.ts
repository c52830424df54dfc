// The user's answers to approvals and questions.
import { isAnswerTo } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Intent } from "#kernel/contracts/sessions";
import type { WorkSlot } from "./locked-work.ts";
import { inputOf, noApproval, noQuestion, requestFor } from "./log-state.ts";
import type { Messages } from "./messages.ts";
import type { PendingInput } from "./pending-input.ts";
import type { Delivery } from "./sending.ts";
import type { TurnOpener, Turns } from "./turns.ts";

export class Answers {
  constructor(
    private readonly pendingInput: PendingInput,
    private readonly slot: WorkSlot,
    private readonly turns: Turns,
    private readonly messages: Messages,
  ) {}

  async answer(intent: Extract<Intent, { kind: "answer" }>, { accept }: Delivery): Promise<RunOutcome> {
    const [work, { question }, input] = [this.slot.current, this.pendingInput, inputOf(intent)];
    if (!question || !work || (intent.callId && intent.callId !== question.subject.callId)) throw noQuestion();
    // An option is the model's text, so nothing in it is a mention.
    const own = question.subject.options?.includes(input.text) ? { ...input, typed: "" } : input;
    const message = await this.turns.read(own, work.abort.signal);
    if (this.pendingInput.question !== question) throw noQuestion();
    question.answer(message);
    accept();
    return work.outcome;
  }

  async decide(intent: Extract<Intent, { kind: "decide" }>, delivery: Delivery): Promise<RunOutcome> {
    const { callId, approved, note, remember, offer } = intent;
    const decision = { approved, note, remember, offer };
    const work = this.slot.current;
    if (work) {
      const waiting = this.pendingInput.approval;
      if (!waiting || !isAnswerTo(waiting.subject.request, callId)) throw noApproval(callId);
      waiting.answer(decision);
      // By then the run has logged the decision.
      setImmediate(delivery.accept);
      return work.outcome;
    }
    const logDecision: TurnOpener = ({ thread, log }) => {
      const request = requestFor(thread.activeEvents, callId);
      log.append({ type: "approval", callId: request.callId, fingerprint: request.fingerprint, ...decision });
      return true;
    };
    return this.messages.carryOn(logDecision, delivery, { continuedBy: "decide" });
  }
}
