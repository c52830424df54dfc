// The agent's part of a run: its turns and its check, within one allowance of cost, steps and time.
import { loadAll } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { SHELL } from "#kernel/contracts/shell";
import type { TaskData, TaskRun } from "#kernel/contracts/tasks";
import { OUTPUT_FILTERS, type ToolResult } from "#kernel/contracts/tools";
import type { Leftovers } from "./leftovers.ts";

const DEFAULT_COST = 1;
const DEFAULT_STEPS = 100;
const MAX_CHECKS = 4;
const CHECK_CHARS = 6000;
const NOT_FOUND = 127;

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

/** A model that is not told what it may run tries the check first, and waits for approval until morning. */
function commandAdvice({ approval, sandbox, trustedCommands = [] }: TaskData, { settings }: Workspace): string {
  const isConfined = (sandbox ?? settings.get("sandbox")) && settings.get("sandboxAutoApprove");
  if (isConfined || (approval ?? settings.get("approvalMode")) === "open") return "";
  const trusted = [...settings.get("trustedCommands"), ...trustedCommands];
  const exception = trusted.length ? ` but ${trusted.map((each) => `\`${each}\``).join(", ")}` : "";
  return `Any command${exception} stops the run until the user is back, so run one only if the task needs it.`;
}

export function firstPrompt(task: TaskData, workspace: Workspace): Intent {
  const { prompt, skill, check } = task;
  const notes = [
    "This is a scheduled run, and nobody is there to answer questions.",
    commandAdvice(task, workspace),
    check && `When you have answered, \`${check}\` is run for you. It decides success, and you hear if it fails.`,
  ];
  const text = `${prompt.trim()}\n\n${notes.filter(Boolean).join(" ")}`;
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
    /** Absent when the run has no worktree. */
    private readonly leftovers?: Leftovers,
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
      const { isMissing, ...check } = await this.check(task.check);
      run.check = check;
      if (run.check.passed) return outcome;
      if (isMissing || checks === MAX_CHECKS || this.cost >= maxCost || this.steps >= maxSteps)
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
  private check(command: string): Promise<NonNullable<TaskRun["check"]> & { isMissing: boolean }> {
    return this.session.withRun(async (run) => {
      const shell = await run.scope.get(SHELL);
      const context = { callId: "check", run, signal: this.signal, output: (): void => undefined };
      const execute = (): Promise<ToolResult> => shell.execute(shell.argv(command), this.workspace.root, context);
      const { failed, text, details } = await (this.leftovers?.check(execute) ?? execute());
      this.signal.throwIfAborted();
      const output = (await loadAll(run.scope, OUTPUT_FILTERS)).reduce((each, filter) => filter(each, run), text);
      // No edit installs a program, though one can write a script that the check names by its path.
      const isMissing =
        details?.exitCode === NOT_FOUND && text.includes(`${command.split(" ", 1)[0]}: command not found`);
      return { passed: !failed, output: output.slice(-CHECK_CHARS), isMissing };
    });
  }
}
