// Tells the model about its jobs between steps, so that it never has to poll.
import { outputFilterOf } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Run, RunHook } from "#kernel/contracts/runs";
import type { Thread } from "#kernel/contracts/threads";
import { markReported, stateOf, stopAction } from "./job-notes.ts";
import { type Job, type Jobs, leavesNothing } from "./jobs.ts";

async function filtered(text: string, run: Run): Promise<string> {
  return (await outputFilterOf(run))(text);
}

// Closing tags are broken, so that the output cannot look like our words or the user's.
const enclosed = (output: string): string =>
  `<output>\n${output.replace(/<\/(output|reminder)/gi, "<\\/$1")}\n</output>`;

const namesOf = (jobs: Job[]): string => jobs.map(({ id, title }) => `job ${id} (${title})`).join(", ");

async function tellIdleUser(job: Job, name: string, thread: Thread): Promise<void> {
  if (job.command.wasStopped) return;
  const log = await thread.lock();
  try {
    if (!job.isReported) log.append({ type: "notice", level: "info", text: `${name} ${stateOf(job)}.` });
    job.userWasTold = true;
  } finally {
    log.release();
  }
}

export class JobReminders implements RunHook {
  constructor(private readonly jobs: Jobs) {}

  /** A thread may have been left with jobs that an earlier process ran. */
  onStart(run: Run): void {
    const lost = new Set<number>();
    for (const event of run.thread.activeEvents) {
      if (event.type === "job") lost.add(event.id);
      else if (event.type === "job-end") lost.delete(event.id);
    }
    for (const { id, isReported } of this.jobs.of(run)) if (!isReported) lost.delete(id);
    for (const id of lost) {
      const text = `Job ${id} is no longer running here. Start it again if you need it.`;
      run.log.append({ type: "reminder", text, passive: true });
      run.log.append({ type: "job-end", id });
    }
  }

  async beforeRequest(run: Run): Promise<void> {
    const text = await this.endings(run);
    if (text) run.log.append({ type: "reminder", text, passive: true });
  }

  async beforeFinish(run: Run): Promise<string | undefined> {
    const endings = await this.endings(run);
    if (endings || (run.attended && !leavesNothing(run))) return endings || undefined;
    // A server has no result to lose.
    const unfinished = this.running(run).filter(({ command, wasWarnedOf }) => !command.isReady && !wasWarnedOf);
    if (!unfinished.length) return undefined;
    for (const job of unfinished) job.wasWarnedOf = true;
    const text = `Still running: ${namesOf(unfinished)}. There is no later turn in which you could get the result. Wait for it if you need it. Otherwise give your final answer again.`;
    return filtered(text, run);
  }

  async onEnd(run: Run, { status }: RunOutcome): Promise<void> {
    await this.jobs.endRun(run);
    const running = this.running(run);
    if (!running.length || !run.attended || status === "paused") return;
    const text = await filtered(`Running in the background until SleepyCode exits: ${namesOf(running)}.`, run);
    const start = run.thread.events.findLast(({ type }) => type === "run-start")?.seq ?? 0;
    const started = running.filter((job) =>
      run.thread.events.some((event) => event.type === "job" && event.id === job.id && event.seq > start),
    );
    if (started.length) run.log.append({ type: "notice", level: "info", text, actions: running.map(stopAction) });
    for (const job of started) {
      const name = await filtered(`Job ${job.id} (${job.title})`, run);
      // While a run has the lock, that run tells the user.
      job.command.ended.then(() => tellIdleUser(job, name, run.thread)).catch(() => undefined);
    }
  }

  private running(run: Run): Job[] {
    return this.jobs.of(run).filter(({ command }) => !command.hasEnded);
  }

  private async endings(run: Run): Promise<string> {
    const reports: string[] = [];
    for (const job of this.jobs.of(run).filter(({ command, isReported }) => command.hasEnded && !isReported)) {
      const heading = await filtered(`Job ${job.id} (${job.title}) ${stateOf(job)}.`, run);
      const output = await filtered(job.command.read().text, run);
      reports.push(output ? `${heading} Its last output:\n${enclosed(output)}` : heading);
      if (!job.command.wasStopped && !job.userWasTold) run.log.append({ type: "notice", level: "info", text: heading });
      markReported(job, run);
    }
    return reports.join("\n");
  }
}
