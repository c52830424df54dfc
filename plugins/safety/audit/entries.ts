import type { AuditEntry } from "#kernel/contracts/audit";
import type { Thread } from "#kernel/contracts/threads";
import type { EffectRecord } from "#kernel/contracts/tools";

function commandIn(effects: EffectRecord[]): string | undefined {
  return effects.flatMap((effect) => (effect.kind === "command" ? [effect.command] : [])).join("\n") || undefined;
}

/** One entry for each call, oldest first. */
export function entriesOf(thread: Thread): AuditEntry[] {
  const entries: AuditEntry[] = [];
  // Some servers use the same call id in every reply, so an id is free again once it has a result.
  const open = new Map<string, AuditEntry>();
  let [agent, ownCalls]: [string | undefined, string[]] = [undefined, []];
  const update = (
    { at, callId, tool }: { at: number; callId: string; tool: string },
    facts: Partial<AuditEntry>,
  ): void => {
    const entry = open.get(callId) ?? { at, thread: thread.id, agent, callId, tool, title: tool, outcome: "started" };
    if (!open.has(callId)) entries.push(entry);
    open.set(callId, Object.assign(entry, facts));
  };
  for (const event of thread.events) {
    if (event.type === "run-start") agent = event.agent;
    else if (event.type === "assistant") ownCalls = event.calls.map(({ id }) => id);
    // A subagent's request is also logged in its parent, but belongs to its own thread.
    else if (event.type === "approval-request" && (!event.agent || ownCalls.includes(event.callId))) {
      const { title, risk, effects } = event;
      update(event, { title, risk, command: commandIn(effects), outcome: "waiting" });
    } else if (event.type === "approval") Object.assign(open.get(event.callId) ?? {}, { note: event.note });
    else if (event.type === "tool-start") {
      const { at, title, risk, allowedBy, effects } = event;
      update(event, { at, title, risk, by: allowedBy, command: commandIn(effects), outcome: "started" });
    } else if (event.type === "tool-result") {
      update(event, { ...event.refusal, outcome: event.status, durationMs: event.durationMs });
      open.delete(event.callId);
    }
  }
  return entries;
}
