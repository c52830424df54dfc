import type { LiveEvent, Question, ThreadEvent } from "#kernel/contracts/events";
import type { Intent, SessionState } from "#kernel/contracts/sessions";
import { plain } from "../text.ts";

/** Says when another client has answered a request, which would otherwise just disappear from the screen. */
export class OtherAnswers {
  /** Both hold the ids of calls. */
  private readonly answeredHere = new Set<string | undefined>();
  private readonly questions = new Set<string>();

  asked({ callId }: Question): void {
    this.questions.add(callId);
  }

  sent({ kind }: Intent, { approval, question }: SessionState): void {
    if (kind === "decide") this.answeredHere.add(approval?.request.callId);
    if (kind === "answer") this.answeredHere.add(question?.callId);
  }

  lineFor(event: ThreadEvent | LiveEvent): string | undefined {
    if (event.type === "approval" && !this.answeredHere.delete(event.callId))
      return `Another client ${event.approved ? "approved" : "rejected"} the request${event.note ? `: ${plain(event.note)}` : "."}`;
    if (event.type !== "tool-result" || !this.questions.delete(event.callId)) return undefined;
    if (this.answeredHere.delete(event.callId) || event.status !== "done") return undefined;
    const answer = event.details?.answer;
    return `Another client answered the question${typeof answer === "string" ? `: ${plain(answer)}` : "."}`;
  }
}
