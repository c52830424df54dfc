import { inject, injectable, type PluginContext } from "#kernel/api";
import { WORKER, type Worker, type WorkerJob } from "#kernel/contracts/background";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import { MODELS } from "#kernel/contracts/models";
import { deliver, type Session, SESSIONS } from "#kernel/contracts/sessions";
import { POLICY } from "#kernel/contracts/tools";
import { takeOver } from "./take-over.ts";

/** While it waits, the worker keeps the run's keys and servers. After this, an approval waits in the log. */
const MAX_WAIT_MS = 24 * 3_600_000;

/** Settles when this process has nothing left to run, or has waited too long for the user. */
function endOfWork(session: Session): Promise<void> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const look = (): void => {
      const { running, elsewhere, approval, question } = session.state();
      if (!running || elsewhere) return resolve();
      clearTimeout(timer);
      if (approval || question) timer = setTimeout(resolve, MAX_WAIT_MS);
    };
    session.onState(look);
    look();
  });
}

@injectable()
class ThreadWorker implements Worker {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(LOCKS) private readonly locks: Locks,
  ) {}

  async run(job: WorkerJob, link: Parameters<Worker["run"]>[1]): Promise<void> {
    const { root, configRoot, flags, untrustedSettings, overrides, intent } = job;
    this.locks.holdAs("worker");
    const workspace = await this.host.openWorkspace(root, {
      flags,
      configFrom: configRoot === root ? undefined : configRoot,
      untrustedSettings: untrustedSettings && (() => untrustedSettings),
    });
    for (const key of job.allowed) (await workspace.find(POLICY))?.allowedForNow?.add(key);
    const sessions = await workspace.get(SESSIONS);
    const options = { attended: true, background: true, overrides, keepsTerms: job.keepsTerms };
    const session = job.thread ? sessions.open(job.thread, options) : sessions.create(options);
    // The sender stops its run only if this process can use the model. A task's run has a model of its own.
    if (!intent && !session.state().owner) await (await workspace.get(MODELS)).openInSession(session);
    link.report({ type: "ready" });
    await link.begun;
    if (intent) await deliver(session, intent, job.id);
    else await takeOver(session, job.reminder);
    link.report({ type: "accepted", thread: session.thread.id });
    await endOfWork(session);
  }
}

export function activate(context: PluginContext): void {
  context.provide(WORKER, context.create(ThreadWorker));
}
