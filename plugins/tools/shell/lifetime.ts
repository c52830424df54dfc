import type { Undo } from "#kernel/contracts/tokens";
import { newMark, stopProcessTree } from "./process-tree.ts";
import { allowToOutlive, stopOnExit } from "./watchdog.ts";

/** Processes that end together: those of a workspace, or of one run of a subagent or task. */
export class Lifetime {
  private readonly mark = newMark();
  private readonly stops = new Set<() => Promise<void>>();
  /** Give this to each process. It finds a daemon, which has left the command that started it. */
  readonly env = { [this.mark]: "1" };

  constructor() {
    stopOnExit(this.mark);
  }

  add(stop: () => Promise<void>): Undo {
    this.stops.add(stop);
    return () => void this.stops.delete(stop);
  }

  async end(): Promise<void> {
    await Promise.all([...this.stops].map((stop) => stop()));
    await stopProcessTree(undefined, this.mark);
    allowToOutlive(this.mark);
  }
}
