import { fromParts, SleepyError, spelledOut } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { stateOf, stopAction } from "./job-notes.ts";
import { isRunning, type Job, type Jobs } from "./jobs.ts";

function listed(job: Job): string[] {
  return [`Job ${job.id}`, isRunning(job) ? "is running" : stateOf(job), spelledOut(job.title)];
}

export const JOB_COMMANDS = {
  async background(jobs: Jobs, input: CommandInput): Promise<CommandResult> {
    const session = await input.session();
    const count = session ? jobs.endWaits(session.thread.id) : 0;
    if (!count) return { text: "No command is running that can move to the background." };
    return { text: `${count === 1 ? "The command continues" : `${count} commands continue`} in the background.` };
  },

  "jobs list"(jobs: Jobs): CommandResult {
    const shown = jobs.all.filter((job) => isRunning(job) || !job.isReported);
    return {
      ...fromParts(shown.length ? { rows: shown.map(listed) } : "No background job is running."),
      actions: shown.filter(isRunning).map(stopAction),
    };
  },

  async "jobs stop"(jobs: Jobs, { args: [id] }: CommandInput): Promise<CommandResult> {
    const chosen = jobs.all.filter((job) => isRunning(job) && (id === "all" || id === String(job.id)));
    if (!chosen.length)
      throw new SleepyError({
        code: "usage.no-job",
        problem: id === "all" ? "No background job is running." : `No job with the number "${id}" is running.`,
        actions: [{ label: "List the jobs", command: ["jobs", "list"] }],
      });
    for (const job of chosen) job.stopNote = "by the user";
    await Promise.all(chosen.map(({ command }) => command.stop()));
    return { text: chosen.map((job) => `Stopped job ${job.id}.`).join("\n") };
  },
};
