import { RUN_LIST } from "#kernel/contracts/run-list";
import type { Conversation } from "./conversations.ts";

/** Takes a background run off the list of runs once the user has had its end in front of them. */
export class SeenRuns {
  /** For each thread, the start of the last run that was taken off. */
  private readonly dismissed = new Map<string, number>();

  async see({ session, workspace }: Conversation): Promise<void> {
    const { id, activeEvents } = session.thread;
    const { running, approval } = session.state();
    const start = running || approval ? undefined : activeEvents.findLast((event) => event.type === "run-start");
    if (!start?.background || this.dismissed.get(id) === start.seq) return;
    this.dismissed.set(id, start.seq);
    await (await workspace.find(RUN_LIST))?.dismiss(id);
  }
}
