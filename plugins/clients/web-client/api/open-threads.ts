import type { Workspace } from "#kernel/contracts/kernel";
import type { RunList } from "#kernel/contracts/run-list";
import { type Session, SESSIONS } from "#kernel/contracts/sessions";

export interface OpenThread {
  workspace: Workspace;
  session: Session;
}

/** Keeps a thread's workspace open, and follows the thread, only while a request or a stream needs it. */
export class OpenThreads {
  private readonly entries = new Map<string, { users: number; opening: ReturnType<OpenThreads["open"]> }>();

  constructor(private readonly runs: RunList) {}

  async use<Result>(id: string, work: (open: OpenThread) => Promise<Result>): Promise<Result> {
    const entry = this.entries.get(id) ?? { users: 0, opening: this.open(id) };
    this.entries.set(id, entry);
    entry.users++;
    try {
      return await work(await entry.opening);
    } finally {
      if (!--entry.users) {
        this.entries.delete(id);
        await entry.opening.then((open) => open.close()).catch(() => undefined);
      }
    }
  }

  /** The workspace has none of the flags that this process was started with, so they cannot loosen a run. */
  private async open(id: string): Promise<OpenThread & { close(): Promise<void> }> {
    const workspace = await this.runs.openWorkspaceOf(id);
    try {
      const session = (await workspace.get(SESSIONS)).open(id, { attended: true });
      const stopFollowing = session.follow?.();
      const close = async (): Promise<void> => {
        stopFollowing?.();
        await workspace.dispose();
      };
      return { workspace, session, close };
    } catch (error) {
      await workspace.dispose();
      throw error;
    }
  }
}
