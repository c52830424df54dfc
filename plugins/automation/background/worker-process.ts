import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { SleepyError } from "#kernel/api";
import type { WorkerJob, WorkerReport } from "#kernel/contracts/background";
import type { Host } from "#kernel/contracts/kernel";

/** A worker that has its job, and does nothing until `begin` is called or this process ends. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private readonly reports: AsyncIterator<string>;
  private failure = "it exited";

  constructor({ productRoot, env, home }: Host, job: WorkerJob) {
    this.child = spawn(process.execPath, [join(productRoot, "worker.cjs")], {
      cwd: job.root,
      env: { ...env, SLEEPYCODE_HOME: home, ELECTRON_RUN_AS_NODE: "1" },
      // In a session of its own, it gets no signal when the terminal closes.
      detached: true,
      stdio: ["pipe", "ignore", "ignore", "pipe"],
      windowsHide: true,
    });
    const { child } = this;
    const input = createInterface({ input: child.stdio[3] as Readable });
    this.reports = input[Symbol.asyncIterator]();
    child.on("error", ({ message }) => ((this.failure = message), input.close())).unref();
    child.stdin?.on("error", () => undefined).write(`${JSON.stringify(job)}\n`);
  }

  async ready(): Promise<void> {
    await this.next();
  }

  /** Returns the thread's id. */
  async begin(): Promise<string> {
    this.child.stdin?.end();
    try {
      for (;;) {
        const report = await this.next();
        if (report.type === "accepted") return report.thread;
      }
    } finally {
      this.child.stdio[3]?.destroy();
    }
  }

  /** Only before `begin`, when the worker has written nothing. */
  dismiss(): void {
    this.child.kill("SIGKILL");
  }

  private async next(): Promise<WorkerReport> {
    const line = await this.reports.next();
    if (line.done)
      throw new SleepyError({
        code: "background.no-worker",
        problem: `The background worker did not start: ${this.failure}.`,
        next: "Try again, or run it in the foreground to see the cause.",
      });
    const report = JSON.parse(line.value) as WorkerReport;
    if (report.type === "error") throw new SleepyError(report.error);
    return report;
  }
}
