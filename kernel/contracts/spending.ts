import type { Problem } from "./problems.ts";
import type { Thread } from "./threads.ts";
import type { Token } from "./tokens.ts";

export interface UsageTotal {
  requests: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The share of `input` that was read from the prompt cache, from 0 to 1. */
  cacheHitRate: number;
  output: number;
  /** USD, for the requests that have a price. Null when none has. */
  cost: number | null;
  unpricedRequests: number;
  /** The requests whose cost is an estimate. It is part of `cost`. */
  estimatedRequests: number;
  /** The requests that a subscription paid for. They are not part of `cost`. */
  planRequests: number;
}

declare module "./events.ts" {
  interface EventData {
    /** What a run used, with its subagents, summaries and failed attempts. Logged if it had a cost or used the cache. */
    spent: UsageTotal;
  }
}

declare module "./commands.ts" {
  interface CommandJson {
    cost: { items: (UsageTotal & { model: string })[]; total: UsageTotal; subagents: UsageTotal };
    usage: {
      items: (UsageTotal & { day: string; model: string })[];
      models: (UsageTotal & { model: string })[];
      total: UsageTotal;
      problems: Problem[];
    };
  }
}

export interface Spending {
  /** USD, with the thread's subagents and summaries. Undefined when no request was priced. */
  costOf(thread: Thread): Promise<number | undefined>;
  /** All of the thread's requests, with its subagents, summaries and cancelled replies. */
  totalOf(thread: Thread): Promise<UsageTotal>;
  /** How many requests all processes have sent to a provider in this local day. */
  requestsToday?(provider: string): number;
  /** The folders that change when any process records a request. They need not exist. */
  watchedPaths?(): string[];
}

/** Two decimals, or four where the amount needs them. */
export function dollars(amount: number): string {
  return amount > 0 && amount < 0.0001 ? "<$0.0001" : `$${amount.toFixed(4).replace(/0{1,2}$/, "")}`;
}

/** An unknown price is not zero, so with some requests unpriced the amount is a lower bound. */
export function costText(total: UsageTotal, format = dollars): string {
  const { cost, estimatedRequests, planRequests, unpricedRequests } = total;
  if (cost !== null) return `${estimatedRequests ? "~" : ""}${format(cost)}${unpricedRequests ? "+" : ""}`;
  if (!planRequests) return "unpriced";
  return unpricedRequests ? `in your plan + ${unpricedRequests} unpriced` : "in your plan";
}

export const cacheHitText = ({ cacheHitRate }: UsageTotal): string => `${Math.round(cacheHitRate * 100)}% cached`;

/** What every client shows beside a chat. */
export const usageLine = (total: UsageTotal): string =>
  total.cacheRead ? `${cacheHitText(total)} · ${costText(total)}` : costText(total);

export const SPENDING: Token<Spending> = "spending";
