import type { Usage } from "./models.ts";
import type { Problem } from "./problems.ts";

/** An item of `requests list`. */
export interface LoggedRequest {
  /** For `requests show`: the log's day, and the byte at which the entry starts. */
  id: string;
  /** In epoch milliseconds. */
  at: number;
  durationMs: number;
  model: string;
  thread?: string;
  usage?: Usage;
  error?: string;
}

declare module "./commands.ts" {
  interface CommandJson {
    "requests list": { items: LoggedRequest[]; problems: Problem[] };
  }
}
