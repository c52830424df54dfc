import type { Thread } from "./threads.ts";
import type { Token } from "./tokens.ts";

export interface Spending {
  /** USD, with the thread's subagents and summaries. Undefined when no request was priced. */
  costOf(thread: Thread): Promise<number | undefined>;
}

export const SPENDING: Token<Spending> = "spending";
