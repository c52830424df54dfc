import { type Run, topOf } from "#kernel/contracts/runs";
import type { ToolContext } from "#kernel/contracts/tools";
import { Lifetime } from "./lifetime.ts";
import { atMost, type RunningCommand } from "./running-command.ts";

export const MAX_JOBS = 16;
/** A server may say that it listens just before it does, or just before it fails. */
const SETTLE_MS = 300;

/** A command that no call waits for. */
export interface Job {
  id: number;
  /** The first line of the command. */
  title: string;
  thread: string;
  command: RunningCommand;
  /** The model has had the command's result. Processes that it left behind may still run. */
  isReported: boolean;
  /** Who stopped it and why, if that was not the model. */
  stopNote?: string;
  /** The model has been warned about answering while it runs. */
  wasWarnedOf?: boolean;
  /** It ended between turns, and the chat has said so. */
  userWasTold?: boolean;
}

/** What ended a wait. `user` is the background command, and `signal` is a cancel or the time limit. */
export type WaitEnd = "ended" | "ready" | "time" | "user" | "signal";

export interface WaitOptions {
  /** The user may end the wait. */
  movable: boolean;
  seconds?: number;
  untilReady?: boolean;
  /** A message from the user ends the wait too. */
  untilSteered?: boolean;
}

/** Nothing that a subagent or a task starts may outlive its run. */
export const leavesNothing = ({ parent, thread }: Run): boolean =>
  Boolean(parent ?? thread.events.findLast((event) => event.type === "run-start")?.owner);

export const isRunning = ({ command }: Job): boolean => !command.hasEnded || command.hasLeftovers;

/** The background jobs of a workspace, and how long the model's processes may live. */
export class Jobs {
  readonly all: Job[] = [];
  private readonly lifetimes = new Map<Run | undefined, Lifetime>();
  private readonly waits = new Set<{ thread: string; end: () => void }>();

  get hasRoom(): boolean {
    return this.all.filter(({ command }) => !command.hasEnded).length < MAX_JOBS;
  }

  of({ thread }: Run): Job[] {
    return this.all.filter((job) => job.thread === thread.id);
  }

  lifetimeOf(run: Run): Lifetime {
    const key = leavesNothing(run) ? run : undefined;
    const lifetime = this.lifetimes.get(key) ?? new Lifetime();
    this.lifetimes.set(key, lifetime);
    return lifetime;
  }

  /** A command that has ended is added for the processes that it left, so that the user can see and stop them. */
  add(command: RunningCommand, text: string, { thread, log }: Run): Job {
    // An id in a reopened thread must not get a second meaning.
    const logged = thread.events.findLast((event) => event.type === "job")?.id ?? 0;
    const id = Math.max(logged, this.all.at(-1)?.id ?? 0) + 1;
    const title = text.trim().split("\n", 1)[0]?.slice(0, 100) ?? "";
    const job = { id, title, thread: thread.id, command, isReported: command.hasEnded };
    this.all.push(job);
    command.unref();
    if (!job.isReported) log.append({ type: "job", id });
    return job;
  }

  async wait(command: RunningCommand, context: ToolContext, options: WaitOptions): Promise<WaitEnd> {
    const { run, signal } = context;
    let end!: (cause: WaitEnd) => void;
    const over = new Promise<WaitEnd>((resolve) => (end = resolve));
    const wait = { thread: topOf(run).thread.id, end: () => end("user") };
    const onAbort = (): void => end("signal");
    const timer = options.seconds === undefined ? undefined : setTimeout(end, options.seconds * 1000, "time");
    const stopListening = run.thread.onEvent((event) => {
      if (options.untilSteered && event.type === "queued" && event.steer) end("user");
    });
    if (options.movable) this.waits.add(wait);
    signal.addEventListener("abort", onAbort);
    if (signal.aborted) onAbort();
    void command.ended.then(() => end("ended"));
    if (options.untilReady) void command.ready.then(() => atMost(SETTLE_MS, command.ended)).then(() => end("ready"));
    try {
      return await command.showDuring(over, (text) => context.output(text));
    } finally {
      clearTimeout(timer);
      stopListening();
      signal.removeEventListener("abort", onAbort);
      this.waits.delete(wait);
    }
  }

  /** Lets the thread and its subagents continue without the commands that they wait for. Returns how many those were. */
  endWaits(thread: string): number {
    const waits = [...this.waits].filter((wait) => wait.thread === thread);
    for (const { end } of waits) end();
    return waits.length;
  }

  async endRun(run: Run): Promise<void> {
    const lifetime = this.lifetimes.get(run);
    if (!lifetime) return;
    this.lifetimes.delete(run);
    for (const job of this.of(run)) job.stopNote ??= "because the run ended";
    await lifetime.end();
  }

  async close(): Promise<void> {
    await Promise.all([...this.lifetimes.values()].map((lifetime) => lifetime.end()));
  }
}
