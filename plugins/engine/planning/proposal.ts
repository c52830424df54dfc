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

/** The answer that ended the thread's last run, if the plan agent finished that run. */
export function lastPlan({ activeEvents }: Thread): EventOf<"assistant"> | undefined {
  const start = activeEvents.findLast((event) => event.type === "run-start");
  const end = activeEvents.findLast((event) => event.type === "run-end");
  if (start?.agent !== PLAN_AGENT || end?.status !== "done" || end.seq < start.seq) return undefined;
  return activeEvents.findLast((event) => event.type === "assistant");
}
