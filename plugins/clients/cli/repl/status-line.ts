import { PLAN_AGENT } from "#kernel/contracts/agents";
import type { Model } from "#kernel/contracts/models";
import type { Session } from "#kernel/contracts/sessions";
import { usageLine, type UsageTotal } from "#kernel/contracts/spending";
import { plain } from "../text.ts";
import { count } from "../usage-text.ts";

/** The model, agent and approval mode of the next run, with the thread's use of the window, its cache hits and its cost. */
export function statusLine(session: Session, model?: Model, total?: UsageTotal, planNotice?: string): string {
  const last = session.thread.activeEvents.findLast((event) => event.type === "assistant")?.usage;
  const start = session.state().elsewhere
    ? session.thread.events.findLast((event) => event.type === "run-start")
    : undefined;
  const parts = [
    start?.model ?? model?.name ?? "no model",
    // Plan mode has a place of its own, at the start of the line.
    ...(session.setting("agent") === PLAN_AGENT ? [] : [String(session.setting("agent"))]),
    `approval: ${String(session.setting("approvalMode"))}`,
  ];
  const [used, window] = [last && last.input + last.output, model?.info.contextWindow];
  if (used)
    parts.push(
      window ? `${count(used)}/${count(window)} (${Math.round((100 * used) / window)}%)` : `${count(used)} tokens`,
    );
  if (total?.requests) parts.push(usageLine(total));
  if (planNotice) parts.push(planNotice);
  return plain(parts.join(" · "));
}
