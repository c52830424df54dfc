import { actionsOf, didYouMean, formatProblem, fromParts, SleepyError } from "#kernel/api";
import type { Audit, AuditEntry, AuditFilter, AuditOutcome } from "#kernel/contracts/audit";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Risk } from "#kernel/contracts/tools";

const DEFAULT_LIMIT = 200;
const RISKS: Risk[] = ["R0", "R1", "R2", "R3", "R4", "R5"];
const OUTCOMES: AuditOutcome[] = [
  "done",
  "failed",
  "denied",
  "rejected",
  "cancelled",
  "interrupted",
  "waiting",
  "started",
];
const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function refuse(option: string, typed: string, next: string): never {
  throw new SleepyError({ code: "usage.arguments", problem: `--${option} cannot be "${typed}".`, next });
}

function oneOf<Value extends string>(option: string, typed: string, values: Value[]): Value {
  const value = values.find((each) => each.toLowerCase() === typed.toLowerCase());
  return value ?? refuse(option, typed, `Choose from: ${values.join(", ")}.${didYouMean(typed, values)}`);
}

function momentOf(typed: string): number {
  const [, count, unit = ""] = /^(\d+)([mhdw])$/.exec(typed) ?? [];
  if (count) return Date.now() - Number(count) * (UNIT_MS[unit] ?? 0);
  // A bare date would be read as UTC.
  const moment = /^\d{4}-\d\d-\d\d/.test(typed) ? Date.parse(typed.length === 10 ? `${typed}T00:00` : typed) : NaN;
  return Number.isNaN(moment)
    ? refuse("since", typed, "Use a date such as 2026-12-24, or a duration such as 12h.")
    : moment;
}

function filterOf(options: CommandInput["options"]): AuditFilter {
  const {
    thread,
    tool,
    by,
    risk,
    outcome,
    since,
    limit = String(DEFAULT_LIMIT),
  } = options as Record<string, string | undefined>;
  return {
    thread,
    tool,
    by,
    risk: risk ? oneOf("risk", risk, RISKS) : undefined,
    outcome: outcome ? oneOf("outcome", outcome, OUTCOMES) : undefined,
    since: since ? momentOf(since) : undefined,
    limit: /^\d+$/.test(limit)
      ? Number(limit) || undefined
      : refuse("limit", limit, "Use a whole number, or 0 to show all calls."),
  };
}

function rowOf({ at, thread, risk, by, outcome, durationMs, tool, title }: AuditEntry): string[] {
  const localTime = new Date(at - new Date(at).getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace("T", " ");
  const duration = durationMs === undefined ? "-" : `${durationMs} ms`;
  return [localTime, thread, risk ?? "-", by ?? "-", outcome, duration, tool, title.replace(/\s+/g, " ")];
}

export function showAudit(audit: Audit, options: CommandInput["options"]): CommandResult {
  const filter = filterOf(options);
  const { items, problems } = audit.list(filter);
  const headings = ["Time", "Thread", "Risk", "Decided by", "Outcome", "Duration", "Tool", "Call"];
  const parts = [
    items.length
      ? { headings, rows: items.toReversed().map(rowOf), nameColumn: headings.length - 1 }
      : "No calls match.",
    ...(items.length === filter.limit ? [`Showing the newest ${items.length} calls. Use --limit 0 to show all.`] : []),
    ...problems.map(formatProblem),
  ];
  return { ...fromParts(...parts), json: { items, problems }, actions: actionsOf(...problems) };
}
