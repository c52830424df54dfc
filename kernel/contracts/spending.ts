import type { Problem } from "./problems.ts";
import type { Thread } from "./threads.ts";
import type { Token } from "./tokens.ts";

export interface UsageTotal {
  requests: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** USD, for the requests that have a price. Null when none has. */
  cost: number | null;
  unpricedRequests: number;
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
}

export const SPENDING: Token<Spending> = "spending";
