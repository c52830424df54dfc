import { Listeners } from "#kernel/api";
import type { McpServer } from "#kernel/contracts/mcp";
import type { Run } from "#kernel/contracts/runs";
import type { Undo } from "#kernel/contracts/tokens";

/** The servers that front ends have given to single threads. */
export class Attached {
  /** Fires when any server's state changes. */
  readonly changes = new Listeners();
  readonly removals = new Listeners();
  private readonly entries = new Set<{ threadId: string; servers: McpServer[] }>();

  add(threadId: string, servers: McpServer[]): Undo {
    const entry = { threadId, servers };
    this.entries.add(entry);
    return () => {
      if (this.entries.delete(entry)) this.removals.tell();
    };
  }

  all(): McpServer[] {
    return [...this.entries].flatMap(({ servers }) => servers);
  }

  of(run: Run): McpServer[] {
    if (run.parent) return this.of(run.parent);
    return [...this.entries].flatMap(({ threadId, servers }) => (threadId === run.thread.id ? servers : []));
  }
}
