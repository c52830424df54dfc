import { SleepyError } from "#kernel/api";
import type { Usage } from "#kernel/contracts/models";
import type { Run, RunHook } from "#kernel/contracts/runs";
import { dayOf, type Ledger } from "./ledger.ts";
import { dollars } from "./money.ts";

/** Sums of prices can be slightly too low because of floating-point rounding. */
const ROUNDING = 1e-9;

/** A run, then the runs above it. */
export const runAndParents = (run: Run | undefined): Run[] => (run ? [run, ...runAndParents(run.parent)] : []);

/** The lower of the setting and the agent's own. 0 is no limit. */
function costLimitOf({ settings, agent }: Run): number {
  const limits = [settings.get("maxCost"), agent.maxCost ?? 0].filter(Boolean);
  return limits.length ? Math.min(...limits) : 0;
}

export function hasLimit(run: Run | undefined): boolean {
  return runAndParents(run).some((each) => costLimitOf(each) || each.settings.get("dailyBudget"));
}

/** What a subagent spends counts for every run above it, and any of their limits pauses it. */
export class Budget implements RunHook {
  private readonly spent = new WeakMap<Run, number>();
  private readonly warnings = new WeakMap<Run, Set<string>>();

  constructor(private readonly ledger: Ledger) {}

  charge(run: Run, model: string, usage: Usage | undefined): void {
    const line = runAndParents(run);
    for (const each of line) this.spent.set(each, (this.spent.get(each) ?? 0) + (usage?.cost ?? 0));
    if (usage?.cost !== undefined || !hasLimit(run)) return;
    const why = usage ? 'has no known price. Add its price to the "prices" setting' : "reported no usage";
    this.warnOnce(run, `The cost limit cannot be enforced, because ${model} ${why}.`);
  }

  /** In the top run's thread, which is the one that the user reads. */
  warnOnce(run: Run, text: string): void {
    const top = runAndParents(run).at(-1) ?? run;
    const given = this.warnings.get(top) ?? new Set();
    if (!given.has(text)) top.log.append({ type: "notice", level: "warning", text });
    this.warnings.set(top, given.add(text));
  }

  /** A run that continues after an approval has already spent what it spent before it. */
  onStart(run: Run): void {
    const { countsFrom, thread } = run;
    if (!countsFrom || !costLimitOf(run)) return;
    const earlier = this.ledger
      .since(dayOf(countsFrom.at))
      .filter(({ at, threads }) => at >= countsFrom.at && threads.includes(thread.id));
    this.spent.set(
      run,
      earlier.reduce((sum, { cost = 0 }) => sum + cost, 0),
    );
  }

  beforeRequest(run: Run): void {
    for (const each of runAndParents(run)) {
      const [maxCost, dailyBudget] = [costLimitOf(each), each.settings.get("dailyBudget")];
      const spent = this.spent.get(each) ?? 0;
      if (maxCost && spent + ROUNDING >= maxCost) {
        throw new SleepyError({
          code: "paused.cost",
          problem: `The run has spent ${dollars(spent)}, and its cost limit is ${dollars(maxCost)}.`,
          next: "Continue the thread to allow the same amount again, or increase maxCost.",
          actions: [{ label: "Continue", command: ["continue"] }],
        });
      }
      const today = dailyBudget ? this.ledger.spentToday() : 0;
      if (dailyBudget && today + ROUNDING >= dailyBudget) {
        throw new SleepyError({
          code: "paused.daily-budget",
          problem: `${dollars(today)} has been spent today, and the daily budget is ${dollars(dailyBudget)}.`,
          next: 'Continue the thread tomorrow, or increase "dailyBudget".',
          actions: [{ label: "Show usage", command: ["usage"] }],
        });
      }
    }
  }
}
