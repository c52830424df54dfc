// The agent's part of a run: its turns and its check, within one set of limits for cost, steps and time.
import type { RunOutcome } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { isMove } from "#kernel/contracts/last-run";
import type { Intent, Session } from "#kernel/contracts/sessions";
import { SPENDING } from "#kernel/contracts/spending";
import type { TaskData, TaskRun } from "#kernel/contracts/tasks";
import { type CheckResult, runCheck } from "./check.ts";
import type { GeneratedFiles } from "./generated-files.ts";
import type { TaskLimits } from "./limits.ts";
import { counted } from "./text.ts";

/** Sums of prices can be slightly below the exact total. */
export const ROUNDING = 1e-9;
const MAX_CHECKS = 4;

/** A model that is not told what it may run tries the check first, and waits for approval until morning. */
function commandAdvice({ overrides }: TaskLimits, { settings }: Workspace): string {
  const isSandboxed = (overrides.sandbox ?? settings.get("sandbox")) && settings.get("sandboxAutoApprove");
  const mode = overrides.approvalMode ?? settings.get("approvalMode");
  if (mode === "auto")
    return "A command that needs approval, such as a destructive one, stops the run until the user is back.";
  if (isSandboxed || mode === "open") return "";
  const trusted = overrides.trustedCommands as string[];
  const exception = trusted.length ? ` except ${trusted.map((each) => `\`${each}\``).join(", ")}` : "";
  return `Any command${exception} stops the run until the user is back, so run one only if the task needs it.`;
}

export function firstPrompt(task: TaskData, limits: TaskLimits, workspace: Workspace, hasOwnCheckout: boolean): Intent {
  const { prompt, skill, check } = task;
  const notes = [
    "This is a scheduled run, and no user is available to answer questions.",
    hasOwnCheckout &&
      "You work in a copy of the repository. Any changes are committed automatically for the user to review, and ignored files that you write are kept too.",
    commandAdvice(limits, workspace),
    check && `When you have answered, \`${check}\` is run for you. It decides success, and you are told if it fails.`,
  ];
  const text = `${prompt.trim()}\n\n${notes.filter(Boolean).join(" ")}`;
  return {
    kind: "prompt",
    text,
    attachments: skill ? [{ label: skill, ref: { kind: "skill", value: skill } }] : undefined,
  };
}

export class TaskLoop {
  constructor(
    private readonly run: TaskRun,
    private readonly limits: TaskLimits,
    private readonly session: Session,
    private readonly workspace: Workspace,
    private readonly signal: AbortSignal,
    /** Absent when the run has no worktree. */
    private readonly generated?: GeneratedFiles,
  ) {}

  /** Without an intent, the agent has finished and only the check is left. */
  async work(first: Intent | undefined): Promise<RunOutcome> {
    const { run } = this;
    const { maxCost, maxSteps, check: command } = this.limits;
    const used = (run.used ??= { cost: 0, steps: 0, milliseconds: 0 });
    for (let intent = first; ;) {
      this.signal.throwIfAborted();
      // A turn that waited for an approval or moved keeps the limits that it began with, and has counted against them itself.
      const hasMoved = isMove(this.session.thread.events.findLast(({ type }) => type === "run-end"));
      const isResumed = intent?.kind !== "prompt" && (hasMoved || this.session.state().approval !== undefined);
      const spent = isResumed ? { cost: 0, steps: 0 } : used;
      this.session.choose({ maxCost: maxCost - spent.cost, maxSteps: maxSteps - spent.steps });
      const outcome = intent ? await this.turn(intent, used) : ({ status: "done" } as const);
      if (outcome.status !== "done" || !command) return this.withWholeLimit(outcome, used);
      const result = await this.check(command);
      if (!result) return { status: "cancelled" };
      const { passed, output, isMissing } = result;
      run.check = { passed, output };
      used.checks = (used.checks ?? 0) + 1;
      if (run.check.passed) return outcome;
      if (isMissing || used.checks >= MAX_CHECKS || used.cost + ROUNDING >= maxCost || used.steps >= maxSteps)
        return { status: "failed", error: { code: "tasks.check-failed", problem: `The check "${command}" failed.` } };
      intent = {
        kind: "prompt",
        text: "The check failed. Fix the cause.",
        attachments: [{ label: command, text: run.check.output }],
      };
    }
  }

  /** A turn knows only the part of a limit that was left for it. */
  private withWholeLimit(outcome: RunOutcome, used: NonNullable<TaskRun["used"]>): RunOutcome {
    const { maxCost, maxSteps } = this.limits;
    const { error } = outcome;
    const problem =
      error?.code === "paused.steps" && used.steps >= maxSteps
        ? `The run reached its limit of ${counted(maxSteps, "step")}.`
        : error?.code === "paused.cost" &&
          used.cost + ROUNDING >= maxCost &&
          `The run has spent ${this.run.isCostEstimated ? "an estimated " : ""}$${used.cost.toFixed(2)}, and its cost limit is $${maxCost.toFixed(2)}.`;
    return error && problem ? { ...outcome, error: { ...error, problem } } : outcome;
  }

  private async turn(intent: Intent, used: NonNullable<TaskRun["used"]>): Promise<RunOutcome> {
    const { run, session } = this;
    // The ledger has what subagents and summaries cost, which the thread's own log does not.
    const spending = await this.workspace.find(SPENDING);
    const [from, before = 0] = [session.thread.events.length, await spending?.costOf(session.thread)];
    const outcome = await session.send(intent);
    const events = session.thread.events.slice(from);
    if (events.some((event) => event.type === "spent" && event.estimatedRequests)) run.isCostEstimated = true;
    const replies = events.filter((event) => event.type === "assistant");
    const total = await spending?.costOf(session.thread);
    const ownCost = replies.reduce((sum, { usage }) => sum + (usage?.cost ?? 0), 0);
    used.cost += Math.max(ownCost, (total ?? 0) - before);
    used.steps += replies.length;
    run.steps = (run.steps ?? 0) + replies.length;
    if (total !== undefined || ownCost) run.cost = Math.max(total ?? 0, (run.cost ?? 0) + ownCost);
    run.summary = replies.findLast(({ text }) => text.trim())?.text.trim() ?? run.summary;
    return outcome;
  }

  /** Undefined if the task or its thread was stopped. */
  private check(command: string): Promise<CheckResult | undefined> {
    return this.session.withRun(async (run) => {
      const signal = AbortSignal.any([this.signal, run.signal]);
      const result = await runCheck(command, run, signal, this.generated).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      if (!result) return undefined;
      const text = `The task's check "${command}" ${result.passed ? "passed" : "failed"}.`;
      run.log.append({ type: "notice", level: result.passed ? "info" : "warning", text });
      return result;
    });
  }
}
