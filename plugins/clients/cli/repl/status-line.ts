import type { Model } from "#kernel/contracts/models";
import type { Session } from "#kernel/contracts/sessions";
import { plain } from "../text.ts";

const count = (tokens: number): string =>
  tokens < 1000 ? String(tokens) : `${(tokens / 1000).toFixed(1).replace(/\.0$/, "")}k`;

/** The model, agent and approval mode of the next run, with the thread's use of the window and its cost. */
export function statusLine(session: Session, model: Model | undefined): string {
  const usages = session.thread.events.flatMap((event) =>
    event.type === "assistant" && event.usage ? [event.usage] : [],
  );
  const last = session.thread.activeEvents.findLast((event) => event.type === "assistant")?.usage;
  const parts = [
    model?.name ?? "no model",
    String(session.setting("agent")),
    `approval: ${String(session.setting("approvalMode"))}`,
  ];
  const [used, window] = [last && last.input + last.output, model?.info.contextWindow];
  if (used)
    parts.push(
      window ? `${count(used)}/${count(window)} (${Math.round((100 * used) / window)}%)` : `${count(used)} tokens`,
    );
  const costs = usages.flatMap(({ cost }) => cost ?? []);
  // An unknown price is not zero: with none known there is no figure, and with some it is a lower bound.
  if (costs.length)
    parts.push(`$${costs.reduce((sum, cost) => sum + cost).toFixed(4)}${costs.length < usages.length ? "+" : ""}`);
  return plain(parts.join(" · "));
}
