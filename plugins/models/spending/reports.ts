import { fromParts, SleepyError } from "#kernel/api";
import type { CommandInput, ResultOf, ResultPart, ResultTable } from "#kernel/contracts/commands";
import { costText, dollars, type UsageTotal } from "#kernel/contracts/spending";
import type { Thread } from "#kernel/contracts/threads";
import { dayOf, type Entry, type Ledger } from "./ledger.ts";
import { totalOf } from "./totals.ts";

const DEFAULT_DAYS = 30;
const MAX_DAYS = 36_500;
const HEADINGS = ["Model", "Requests", "Input", "Cached", "Cache hits", "Output", "Cost"];

function grouped<Key extends object>(entries: Entry[], keyOf: (entry: Entry) => Key): (Key & UsageTotal)[] {
  const groups = new Map<string, { key: Key; members: Entry[] }>();
  for (const entry of entries) {
    const key = keyOf(entry);
    const group = groups.get(JSON.stringify(key)) ?? { key, members: [] };
    group.members.push(entry);
    groups.set(JSON.stringify(key), group);
  }
  return [...groups.values()].map(({ key, members }) => ({ ...key, ...totalOf(members) }));
}

/** A table has room to say how many requests the amount leaves out. */
function costCell(total: UsageTotal): string {
  const { cost, unpricedRequests } = total;
  if (cost === null || !unpricedRequests) return costText(total);
  return `${costText({ ...total, unpricedRequests: 0 })} + ${unpricedRequests} unpriced`;
}

function cells(total: UsageTotal): string[] {
  const count = (amount: number): string => amount.toLocaleString("en-US");
  const { requests, input, cacheRead, cacheHitRate, output } = total;
  const hits = `${Math.round(cacheHitRate * 100)}%`;
  return [count(requests), count(input), count(cacheRead), hits, count(output), costCell(total)];
}

function withNote(table: ResultTable, { estimatedRequests, requests }: UsageTotal): ResultPart[] {
  const note = `~ means an estimate. The price or the token count is unknown for ${estimatedRequests} of ${requests} requests.`;
  return estimatedRequests ? [table, note] : [table];
}

function entriesOf(ledger: Ledger, { id, header }: Thread): Entry[] {
  return ledger.since(dayOf(header.createdAt)).filter(({ threads }) => threads.includes(id));
}

export function threadTotal(ledger: Ledger, thread: Thread): UsageTotal {
  return totalOf(entriesOf(ledger, thread));
}

export async function threadCost(ledger: Ledger, input: CommandInput): Promise<ResultOf<"cost">> {
  const thread = (await input.session())?.thread;
  const entries = thread ? entriesOf(ledger, thread) : [];
  const items = grouped(entries, ({ model }) => ({ model }));
  const total = totalOf(entries);
  const subagents = totalOf(entries.filter(({ threads }) => threads[0] !== thread?.id));
  const rows = [...items.map((item) => [item.model, ...cells(item)]), ["Total", ...cells(total)]];
  if (subagents.requests) rows.push(["of which subagents", ...cells(subagents)]);
  return {
    ...fromParts(
      ...(entries.length ? withNote({ headings: HEADINGS, rows }, total) : ["This thread has made no requests yet."]),
    ),
    json: { items, total, subagents },
  };
}

export function usage(ledger: Ledger, { options, workspace }: CommandInput): ResultOf<"usage"> {
  const days = Number(options.days ?? DEFAULT_DAYS);
  if (!Number.isInteger(days) || days < 1 || days > MAX_DAYS)
    throw new SleepyError({
      code: "usage.days",
      problem: `--days must be a whole number from 1 to ${MAX_DAYS}.`,
      next: "Try --days 7.",
    });
  const first = new Date();
  const entries = ledger.since(dayOf(first.setDate(first.getDate() - days + 1)));
  const items = grouped(entries, ({ at, model }) => ({ day: dayOf(at), model }));
  const total = totalOf(entries);
  const rows = [...items.map((item) => [item.day, item.model, ...cells(item)]), ["Total", "", ...cells(total)]];
  const parts = entries.length
    ? withNote({ headings: ["Day", ...HEADINGS], rows }, total)
    : [`No requests ${days === 1 ? "today" : `in the last ${days} days`}.`];
  const budget = workspace.settings.get("dailyBudget");
  const today = totalOf(entries.filter(({ at }) => dayOf(at) === dayOf(Date.now())));
  if (budget)
    parts.push(
      `Today: ${costText({ ...today, cost: today.cost ?? 0, unpricedRequests: 0 })} of the daily budget of ${dollars(budget)}.`,
    );
  return {
    ...fromParts(...parts),
    json: { items, models: grouped(entries, ({ model }) => ({ model })), total, problems: [] },
  };
}
