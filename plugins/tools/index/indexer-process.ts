import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import { REBUILD_ACTION } from "./actions.ts";
import type { Job, Report } from "./indexer.ts";

const IDLE_MS = 60_000;

/** A process and not a thread: it runs at low priority, can be stopped at once, and frees its parsers' memory. */
export class IndexerProcess {
  private child?: ChildProcess;
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly host: Host,
    private readonly args: [root: string, folder: string],
  ) {}

  /** One job at a time. */
  async run(job: Job, onProgress: () => void): Promise<void> {
    clearTimeout(this.idle);
    const child = (this.child ??= this.start());
    child.ref();
    child.channel?.ref();
    const { promise, stopListening } = outcomeOf(child, onProgress);
    child.send(job);
    const failure = await promise;
    stopListening();
    if (failure) {
      await this.stop();
      throw new SleepyError({
        code: "index.failed",
        problem: `The index could not be updated: ${failure}`,
        next: `Check that ${this.args[1]} is writable, then rebuild the index.`,
        actions: [REBUILD_ACTION],
      });
    }
    child.unref();
    child.channel?.unref();
    this.idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
  }

  async stop(): Promise<void> {
    clearTimeout(this.idle);
    const { child } = this;
    this.child = undefined;
    child?.ref();
    if (child?.pid && child.kill("SIGKILL")) await new Promise((resolve) => child.once("exit", resolve));
  }

  private start(): ChildProcess {
    const child = fork(join(this.host.productRoot, "indexer.cjs"), this.args, {
      // Takes a quarter off the peak memory.
      execArgv: ["--optimize-for-size"],
      env: { ...this.host.env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const forget = (): void => {
      if (this.child === child) this.child = undefined;
    };
    return child.on("exit", forget).on("error", forget);
  }
}

/** Settles with the reason for a failure, or with nothing. */
function outcomeOf(
  child: ChildProcess,
  onProgress: () => void,
): { promise: Promise<string | undefined>; stopListening: () => void } {
  let settle: (failure?: string) => void;
  const promise = new Promise<string | undefined>((resolve) => (settle = resolve));
  const onReport = (report: Report): void =>
    report.kind === "progress" ? onProgress() : settle(report.kind === "failed" ? report.message : undefined);
  const onExit = (status: number | null, signal: string | null): void =>
    settle(`the indexer exited with ${signal ?? status}.`);
  const onError = ({ message }: Error): void => settle(message);
  child.on("message", onReport).on("exit", onExit).on("error", onError);
  return { promise, stopListening: () => child.off("message", onReport).off("exit", onExit).off("error", onError) };
}
