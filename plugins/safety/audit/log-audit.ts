import { actionsOf, inject, injectable, matchesWildcard, messageOf, recordOf } from "#kernel/api";
import type { Audit, AuditEntry, AuditFilter } from "#kernel/contracts/audit";
import type { Problem } from "#kernel/contracts/problems";
import { type Thread, THREADS, type Threads } from "#kernel/contracts/threads";
import { entriesOf } from "./entries.ts";

/** File times are coarser than the clock. */
const CLOCK_SLACK_MS = 2000;

function passes(entry: AuditEntry, { tool, by, risk, outcome, since = 0 }: AuditFilter): boolean {
  return (
    entry.at >= since &&
    (!tool || matchesWildcard(entry.tool, tool)) &&
    (!by || [by, `${by}:*`].some((pattern) => matchesWildcard(entry.by ?? "", pattern))) &&
    (!risk || (entry.risk ?? "") >= risk) &&
    (!outcome || entry.outcome === outcome)
  );
}

@injectable()
export class LogAudit implements Audit {
  constructor(@inject(THREADS) private readonly threads: Threads) {}

  list(filter: AuditFilter = {}): ReturnType<Audit["list"]> {
    const { thread: wanted, limit = Infinity } = filter;
    const since = Math.max(filter.since ?? 0, wanted ? this.threads.open(wanted).header.createdAt : 0);
    const problems: Problem[] = [];
    let items: AuditEntry[] = [];
    const logs = [...this.threads.logs(), ...this.threads.worktreeLogs()];
    for (const { id, path, updatedAt } of logs.sort((a, b) => b.updatedAt - a.updatedAt)) {
      // Logs come newest first, so the rest cannot contain a later call.
      if (updatedAt + CLOCK_SLACK_MS < Math.max(since, items[limit - 1]?.at ?? 0)) break;
      try {
        const thread = this.threads.open(id);
        if (wanted && !this.descendsFrom(thread, wanted)) continue;
        problems.push(...thread.problems);
        const found = entriesOf(thread).filter((entry) => passes(entry, filter));
        items = [...items, ...found.reverse()].sort((a, b) => b.at - a.at).slice(0, limit);
      } catch (error) {
        const actions = actionsOf(recordOf(error));
        problems.push({ path, message: messageOf(error), severity: "warning", ...(actions.length && { actions }) });
      }
    }
    return { items, problems };
  }

  private descendsFrom({ id, header: { parent } }: Thread, ancestor: string): boolean {
    return (
      id === ancestor || parent === ancestor || (!!parent && this.descendsFrom(this.threads.open(parent), ancestor))
    );
  }
}
