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

/** The last answer that the plan agent finished. It waits through a turn that is stopped or fails, and through /review. */
export function lastPlan({ activeEvents }: Thread): EventOf<"assistant"> | undefined {
  let plan: EventOf<"assistant"> | undefined;
  let answer: typeof plan;
  let [isPlanning, isDetour] = [false, false];
  for (const event of activeEvents) {
    if (event.type === "user" && !event.steer) isDetour = event.using?.agent !== undefined;
    else if (event.type === "assistant") answer = event;
    else if (event.type === "run-end" && isPlanning && event.status === "done") plan = answer;
    else if (event.type === "run-start") {
      isPlanning = event.agent === PLAN_AGENT;
      if (!isPlanning && !isDetour) plan = undefined;
    }
  }
  return plan;
}
