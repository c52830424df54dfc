import { type Run, topOf } from "#kernel/contracts/runs";
import { type Thread, THREADS } from "#kernel/contracts/threads";

/** How many subagents each run has started, at all depths. Answering an approval does not start the count again. */
export class SubagentCount {
  private readonly earlier = new WeakMap<Run, Promise<number>>();
  private readonly started = new WeakMap<Run, number>();

  async of(run: Run): Promise<number> {
    const top = topOf(run);
    const earlier = this.earlier.get(top) ?? startedBeforeApproval(top);
    this.earlier.set(top, earlier);
    return (await earlier) + (this.started.get(top) ?? 0);
  }

  add(run: Run, count: number): void {
    const top = topOf(run);
    this.started.set(top, (this.started.get(top) ?? 0) + count);
  }
}

async function startedBeforeApproval({ countsFrom, scope, thread }: Run): Promise<number> {
  if (!countsFrom) return 0;
  const threads = await scope.get(THREADS);
  const startedBy = ({ activeEvents }: Thread, after: number): number => {
    const events = activeEvents.filter(({ seq }) => seq > after);
    // A call with no result runs again, and is counted then.
    const ended = new Set(events.flatMap((event) => (event.type === "tool-result" ? [event.callId] : [])));
    return events
      .filter((event) => event.type === "subagent")
      .reduce((sum, event) => sum + Number(ended.has(event.callId)) + startedBy(threads.open(event.thread), 0), 0);
  };
  return startedBy(thread, countsFrom.seq);
}
