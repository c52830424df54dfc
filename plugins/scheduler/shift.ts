// The agent's part of a run: its turns and its check, within one allowance of cost, steps and time.
import { loadAll } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { SHELL } from "#kernel/contracts/shell";
import type { TaskData, TaskRun } from "#kernel/contracts/tasks";
import { OUTPUT_FILTERS } from "#kernel/contracts/tools";

const DEFAULT_COST = 1;
const DEFAULT_STEPS = 100;
const MAX_CHECKS = 4;
const CHECK_CHARS = 6000;

export function overridesOf(
  { agent, model, approval, sandbox, trustedCommands = [] }: TaskData,
  { settings }: Workspace,
): SettingOverrides {
  const chosen = {
    agent,
    model,
    approvalMode: approval,
    sandbox,
    trustedCommands: [...settings.get("trustedCommands"), ...trustedCommands],
  };
  return Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined));
}

export function firstPrompt({ prompt, skill, check }: TaskData): Intent {
  const text = `${prompt.trim()}\n\nThis is a scheduled run, and nobody is there to answer questions.${check ? ` It succeeds when this passes: ${check}` : ""}`;
  return {
    kind: "prompt",
    text,
    attachments: skill ? [{ label: skill, ref: { kind: "skill", value: skill } }] : undefined,
  };
}

export class Shift {
  private cost = 0;
  private steps = 0;

  constructor(
    private readonly run: TaskRun,
    private readonly task: TaskData,
    private readonly session: Session,
    private readonly workspace: Workspace,
    private readonly signal: AbortSignal,
  ) {}

  /** Without an intent, the agent has finished and only the check is left. */
  async work(first: Intent | undefined): Promise<RunOutcome> {
    const { run, task } = this;
    const lower = (usual: number, setting: number): number => Math.min(usual, setting || usual);
    const maxCost = task.maxCost ?? lower(DEFAULT_COST, this.workspace.settings.get("maxCost"));
    const maxSteps = task.maxSteps ?? lower(DEFAULT_STEPS, this.workspace.settings.get("maxSteps"));
    for (let [intent, checks] = [first, 1]; ; checks++) {
      this.signal.throwIfAborted();
      this.session.choose({ maxCost: maxCost - this.cost, maxSteps: maxSteps - this.steps });
      const outcome = intent ? await this.turn(intent) : ({ status: "done" } as const);
      if (outcome.status !== "done" || !task.check) return outcome;
      run.check = await this.check(task.check);
      if (run.check.passed) return outcome;
      if (checks === MAX_CHECKS || this.cost >= maxCost || this.steps >= maxSteps)
        return { status: "failed", error: { code: "tasks.check-failed", problem: `The check "${task.check}" fails.` } };
      intent = {
        kind: "prompt",
        text: "The check failed. Mend the cause.",
        attachments: [{ label: task.check, text: run.check.output }],
      };
    }
  }

  private async turn(intent: Intent): Promise<RunOutcome> {
    const { run, session } = this;
    const from = session.thread.events.length;
    const outcome = await session.send(intent);
    const events = session.thread.events.slice(from);
    const replies = events.filter((event) => event.type === "assistant");
    const costs = events.flatMap((event) => ("usage" in event && event.usage?.cost) || []);
    const cost = costs.reduce((sum, each) => sum + each, 0);
    this.cost += cost;
    this.steps += replies.length;
    run.steps = (run.steps ?? 0) + replies.length;
    if (replies.some(({ usage }) => usage?.cost !== undefined)) run.cost = (run.cost ?? 0) + cost;
    run.summary = replies.findLast(({ text }) => text.trim())?.text.trim() ?? run.summary;
    return outcome;
  }

  /** It runs code that the agent has just changed, so it is confined as the agent's commands are. */
  private check(command: string): Promise<NonNullable<TaskRun["check"]>> {
    return this.session.withRun(async (run) => {
      const shell = await run.scope.get(SHELL);
      const context = { callId: "check", run, signal: this.signal, output: (): void => undefined };
      const { failed, text } = await shell.execute(shell.argv(command), this.workspace.root, context);
      this.signal.throwIfAborted();
      const output = (await loadAll(run.scope, OUTPUT_FILTERS)).reduce((each, filter) => filter(each, run), text);
      return { passed: !failed, output: output.slice(-CHECK_CHARS) };
    });
  }
}
