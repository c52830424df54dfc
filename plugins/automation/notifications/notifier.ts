import { inject, injectable, messageOf, recordOf, SleepyError } from "#kernel/api";
import { HTTP } from "#kernel/contracts/http";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Notifier, RunNews } from "#kernel/contracts/notifications";
import type { ErrorRecord } from "#kernel/contracts/problems";
import { type Session, SESSIONS } from "#kernel/contracts/sessions";
import { THREADS } from "#kernel/contracts/threads";
import { deliver } from "./deliver.ts";
import { showOnDesktop } from "./desktop.ts";
import { logFailure } from "./failure-notice.ts";
import { type Message, messageAbout } from "./message.ts";
import { readTarget, type TargetName, targetsIn } from "./targets.ts";

@injectable()
export class Notifications implements Notifier {
  private readonly unsent = new Set<Promise<unknown>>();
  private isClosed = false;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  async notify(title: string, body: string): Promise<string | undefined> {
    if (!this.workspace.settings.get("systemNotifications")) return 'The "systemNotifications" setting is off.';
    return this.track(showOnDesktop([title, body], this.host.env));
  }

  /** `session` is the run's own, so that its client sees a failure at once. */
  announce(news: RunNews, session?: Session): void {
    if (!targetsIn(this.workspace).length) return;
    this.track(this.sendAndReport(news, session)).catch((error: unknown) => process.emitWarning(messageOf(error)));
  }

  /** Sends to every target at once, and returns how each went. */
  sendToAll(message: Message): Promise<{ name: TargetName; error?: ErrorRecord }[]> {
    const { workspace } = this;
    return Promise.all(
      targetsIn(workspace).map(async (name) => {
        try {
          await deliver(message, await readTarget(name, workspace), await workspace.get(HTTP));
          return { name };
        } catch (error) {
          return { name, error: recordOf(error) };
        }
      }),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    while (this.unsent.size) await Promise.allSettled(this.unsent);
  }

  /** A closing workspace ends its runs after it has closed this plugin, so such a run must wait for its own news. */
  async finishIfClosed(): Promise<void> {
    if (this.isClosed) await this.close();
  }

  private async sendAndReport(news: RunNews, session: Session | undefined): Promise<void> {
    const results = await this.sendToAll(await messageAbout(news, this.workspace));
    for (const error of results.flatMap((result) => result.error ?? [])) {
      const logged = session ? logFailure(error, session) : this.logInOwnFolder(error, news.thread);
      await logged.catch(() => process.emitWarning(error.problem));
    }
  }

  /** A task's thread belongs to its checkout, and only that folder may write to it. */
  private async logInOwnFolder(error: ErrorRecord, thread: string | undefined): Promise<void> {
    if (!thread) throw new SleepyError(error);
    const folder = (await this.workspace.get(THREADS)).open(thread).header.workspace;
    const other = folder === this.workspace.root ? undefined : await this.host.openWorkspace(folder);
    try {
      await logFailure(error, (await (other ?? this.workspace).get(SESSIONS)).open(thread));
    } finally {
      await other?.dispose();
    }
  }

  private track<Result>(work: Promise<Result>): Promise<Result> {
    const tracked = work.finally(() => this.unsent.delete(tracked));
    this.unsent.add(tracked);
    return tracked;
  }
}
