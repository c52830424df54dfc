// Tries everything that a run needs except the model's work, so that a task does not first fail at night.
import { existsSync } from "node:fs";
import { actionsOf, codeOf, formatProblem, recordOf, SleepyError } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Locks } from "#kernel/contracts/locks";
import type { Run } from "#kernel/contracts/runs";
import { SESSIONS } from "#kernel/contracts/sessions";
import { SHELL } from "#kernel/contracts/shell";
import type { TaskRunOptions, Tasks, TaskTest, TestStep, UnusableTask } from "#kernel/contracts/tasks";
import { THREADS } from "#kernel/contracts/threads";
import { type Worktree, WORKTREES } from "#kernel/contracts/worktrees";
import type { Entry } from "./catalog.ts";
import { runCheck } from "./check.ts";
import { openCheckout, prepare, wantsWorktree, whySkipped } from "./checkout.ts";
import { GeneratedFiles } from "./generated-files.ts";
import { limitsIn, type TaskLimits } from "./limits.ts";
import { approvalFinding, backgroundFinding, type Finding, modelFinding, scheduleFinding } from "./readiness.ts";
import type { TaskStore } from "./store.ts";
import { counted, quotedList } from "./text.ts";

export interface TestJob extends TaskRunOptions {
  entry: Entry;
  tasks: Tasks;
  locks: Locks;
  store: TaskStore;
}

const SUMMARIES = {
  ok: "The task is ready to run.",
  warning: "The task can run, but read the warnings first.",
  error: "The task would fail. Fix the errors, then test it again.",
};

function resultOf(name: string, steps: TestStep[]): TaskTest {
  const status = (["error", "warning"] as const).find((bad) => steps.some((step) => step.status === bad)) ?? "ok";
  return { name, status, summary: SUMMARIES[status], steps };
}

/** Nothing of it is run, because its commands may not be trusted. */
export function unusableTest({ name, problems }: UnusableTask): TaskTest {
  const detail = problems.map(formatProblem).join("\n");
  return resultOf(name, [{ name: "Task file", status: "error", detail, actions: actionsOf(...problems) }]);
}

class DryRun {
  readonly steps: TestStep[] = [];
  private readonly limits: TaskLimits;
  private readonly signal: AbortSignal;

  constructor(
    private readonly job: TestJob,
    private readonly origin: Workspace,
    /** Of its worktree. It is the same each time, so that a test removes what a killed one left. */
    private readonly id: string,
  ) {
    this.limits = limitsIn(job.entry.data, origin);
    const timeout = AbortSignal.timeout(Math.ceil(this.limits.maxMinutes * 60_000));
    this.signal = AbortSignal.any([timeout, ...(job.signal ? [job.signal] : [])]);
  }

  async run(): Promise<void> {
    const { job, origin } = this;
    const { when } = job.entry.data;
    await this.step("Schedule", () => scheduleFinding(job.entry.name, job.tasks));
    await this.step("Background", () => backgroundFinding(origin));
    if (when) await this.step("Condition", () => this.condition(when));
    let worktree: Worktree | undefined;
    try {
      const hasCheckout = await this.step("Checkout", async () => {
        worktree = await this.checkOut();
        const place = worktree ? "a copy of your last commit, without uncommitted changes" : "your folder itself";
        return { status: "ok", detail: `The task works in ${place}.` };
      });
      const generated = worktree && (await GeneratedFiles.of(worktree.name, origin));
      const isReady = generated ? await this.step("Setup", () => this.setUp(generated)) : hasCheckout;
      await this.asTheAgent(isReady, generated);
    } finally {
      if (worktree) await this.removeWorktree();
    }
  }

  /** Says whether the step had no error. */
  private async step(name: string, work: () => Promise<Finding | undefined>): Promise<boolean> {
    const finding = await work().catch((error: unknown): Finding => {
      const { problem, next, actions } = recordOf(error);
      const [detail = "", ...output] = problem.split("\n");
      const advice = [detail.replace(/:$/, "."), next].filter(Boolean).join(" ");
      return { status: "error", detail: advice, output: output.join("\n") || undefined, actions };
    });
    if (this.job.signal?.aborted)
      throw new SleepyError({ code: "tasks.cancelled", problem: "The test was cancelled." });
    const late = `The task reached its limit of ${counted(this.limits.maxMinutes, "minute")}.`;
    const result: Finding | undefined = finding && this.signal.aborted ? { status: "error", detail: late } : finding;
    if (result) this.steps.push({ name, ...result });
    return result?.status !== "error";
  }

  private async condition(when: string): Promise<Finding> {
    this.job.onProgress?.(`Running ${when}`);
    const reason = await whySkipped(when, this.origin, this.signal);
    return reason
      ? { status: "warning", detail: `${reason} A run would be skipped now.` }
      : { status: "ok", detail: `"${when}" passed, so a run would start.` };
  }

  private async checkOut(): Promise<Worktree | undefined> {
    if (!(await wantsWorktree(this.job.entry.data, this.origin))) return undefined;
    this.job.onProgress?.("Copying the repository");
    await this.removeWorktree();
    return (await this.origin.get(WORKTREES)).create(this.id, { isolated: true });
  }

  private async setUp(generated: GeneratedFiles): Promise<Finding> {
    const commands: string[] = [];
    const onCommand = (command: string): void => (commands.push(command), this.job.onProgress?.(`Running ${command}`));
    const { data } = this.job.entry;
    await generated.setUp(() => prepare(data, generated.worktree, this.origin, this.signal, onCommand), false);
    return {
      status: "ok",
      detail: commands.length ? `${quotedList(commands)} passed.` : "There is nothing to install.",
    };
  }

  /** These steps need a run, which has the task's agent, settings and sandbox. */
  private async asTheAgent(isReady: boolean, generated?: GeneratedFiles): Promise<void> {
    const { overrides, check } = this.limits;
    const workspace = generated ? await openCheckout(generated.worktree, this.origin) : this.origin;
    try {
      const session = (await workspace.get(SESSIONS)).create({ overrides });
      const tryAll = async (run: Run): Promise<undefined> => {
        if (this.signal.aborted) return;
        await this.step("Model", () => modelFinding(run));
        await this.step("Approvals", () => approvalFinding(run));
        await this.step("Check", async () => {
          if (check && isReady) return this.check(check, run, generated);
          const detail = check ? "It was not run, because of an error above." : "The task has no check.";
          return { status: "skipped", detail };
        });
      };
      await this.step("Settings", () => session.withRun(tryAll)).finally(async () => {
        if (existsSync(session.thread.path)) await (await workspace.get(THREADS)).delete(session.thread.id);
      });
    } finally {
      if (generated) await workspace.dispose();
    }
  }

  private async check(command: string, run: Run, generated?: GeneratedFiles): Promise<Finding> {
    this.job.onProgress?.(`Running ${command}${generated ? "" : " in your folder"}`);
    const place = (await (await run.scope.get(SHELL)).isSandboxed(run)) ? " in the sandbox" : "";
    const { passed, output, isMissing } = await runCheck(command, run, this.signal, generated);
    if (passed) return { status: "ok", detail: `"${command}" passed${place}.` };
    if (isMissing) return { status: "error", detail: `"${command}" could not be run. Install its program.`, output };
    const detail = `"${command}" fails${place} before the agent has changed anything. A run succeeds only if the agent makes it pass.`;
    return { status: "warning", detail, output };
  }

  private async removeWorktree(): Promise<void> {
    await (await this.origin.get(WORKTREES)).remove(this.id, { discard: true }).catch((error: unknown) => {
      if (codeOf(error) !== "usage.no-worktree") throw error;
    });
  }
}

export async function testTask(job: TestJob, origin: Workspace): Promise<TaskTest> {
  const { entry, store, locks } = job;
  const lock = await locks.acquire(store.lockOf(store.testId));
  if ("holder" in lock)
    throw new SleepyError({
      code: "tasks.busy",
      problem: `The task "${entry.name}" is already being tested.`,
      next: "Try again when that test has finished.",
    });
  const test = new DryRun(job, origin, store.testId);
  await test.run().finally(lock.release);
  return resultOf(entry.name, test.steps);
}
