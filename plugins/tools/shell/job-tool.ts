import { SleepyError } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import type { Run } from "#kernel/contracts/runs";
import { BACKGROUND_ACTION } from "#kernel/contracts/shell";
import type { Plan, ToolContext, ToolInputs } from "#kernel/contracts/tools";
import { markReported, stateOf } from "./job-notes.ts";
import type { Job, Jobs } from "./jobs.ts";

const MAX_WAIT_SECONDS = 3600;

async function waitFor(job: Job, seconds: number, context: ToolContext, jobs: Jobs): Promise<void> {
  const { command, title } = job;
  const options = { seconds, movable: true, untilReady: !command.isReady, untilSteered: true };
  const wait = (): Promise<unknown> => jobs.wait(command, context, options);
  // While a call waits, the job is like any other command, and undo covers what it writes.
  const changes = await context.run.scope.find(CHANGES);
  await (changes ? changes.track(context.run, wait, `Run ${title}`) : wait());
}

function unknownJob(id: number, { thread }: Run, jobs: Jobs): SleepyError {
  const running = jobs.all.filter(({ command }) => !command.hasEnded);
  const own = running.filter((job) => job.thread === thread.id).map((job) => `${job.id} (${job.title})`);
  // After /new, an earlier thread's server may still hold its port.
  const others = running.filter((job) => job.thread !== thread.id).map((job) => job.id);
  return new SleepyError({
    code: "jobs.unknown",
    problem: `This thread has no job ${id}.`,
    next:
      (own.length ? `Its running jobs are: ${own.join(", ")}.` : "None of its jobs is running.") +
      (others.length
        ? ` Other threads run these jobs: ${others.join(", ")}. The user can stop one with /jobs stop N.`
        : ""),
  });
}

export function planJob({ id, wait = 0, stop }: ToolInputs["shell_job"], run: Run, jobs: Jobs): Plan {
  const job = jobs.of(run).find((each) => each.id === id);
  if (!job) throw unknownJob(id, run, jobs);
  const { command } = job;
  return {
    title: `${stop ? "Stop" : wait > 0 ? "Wait for" : "Read"} job ${id}: ${job.title}`,
    effects: [],
    timeoutSeconds: 0,
    actions: wait > 0 && !stop ? [BACKGROUND_ACTION] : undefined,
    async execute(context) {
      if (stop) await command.stop();
      else if (wait > 0 && !command.hasEnded) await waitFor(job, Math.min(wait, MAX_WAIT_SECONDS), context, jobs);
      const { text, outputFile } = command.read();
      if (command.hasEnded) markReported(job, run);
      const exitCode = command.hasEnded && !command.wasStopped ? command.child.exitCode : undefined;
      return {
        text: `${text}\n[Job ${id} ${stateOf(job)}]`.replace(/^\n/, ""),
        failed: !stop && exitCode !== undefined && exitCode !== 0,
        details: { exitCode, outputFile },
      };
    },
  };
}
