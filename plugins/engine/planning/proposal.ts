import { PLAN_AGENT } from "#kernel/contracts/agents";
import type { EventData, EventOf } from "#kernel/contracts/events";
import type { Thread } from "#kernel/contracts/threads";

export const APPROVE_ACTION = { label: "Approve the plan", command: ["plan", "approve"] };

export const PLAN_READY: EventData["notice"] = {
  level: "info",
  asks: true,
  text: "Plan mode is on, so nothing is changed until you approve the plan.",
  actions: [
    APPROVE_ACTION,
    { label: "Revise it", command: ["plan", "revise"] },
    { label: "Edit it", command: ["plan", "edit"] },
  ],
};

/** The plan agent is asked for this heading. Without it, an answer may be about a plan that is already there. */
const hasHeading = (answer?: EventOf<"assistant">): boolean => /^(?:#+ |\*\*).*\bplan\b/im.test(answer?.text ?? "");

/** The last plan that the plan agent finished, until another agent runs. It waits through a turn that is stopped or fails. */
export function lastPlan({ activeEvents }: Thread): EventOf<"assistant"> | undefined {
  const since = activeEvents.findLastIndex((event) => event.type === "run-start" && event.agent !== PLAN_AGENT);
  const from = activeEvents.findIndex((event, at) => at > since && event.type === "run-start");
  let plan: EventOf<"assistant"> | undefined;
  let answer: typeof plan;
  for (const event of from < 0 ? [] : activeEvents.slice(from))
    if (event.type === "assistant") answer = event;
    else if (event.type === "run-end" && event.status === "done" && (hasHeading(answer) || !hasHeading(plan)))
      plan = answer;
  return plan;
}
