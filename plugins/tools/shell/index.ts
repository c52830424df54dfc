import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { type Run, RUN_HOOKS, type RunHook } from "#kernel/contracts/runs";
import { SHELL } from "#kernel/contracts/shell";
import { type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import type { JobReminders } from "./job-reminders.ts";
import { modelHas } from "./model-has.ts";
import { sandboxAdvice } from "./sandboxing.ts";
import { SystemShell } from "./system-shell.ts";

/** The tool's description has the default. */
function timeLimitAdvice({ settings }: Run): string {
  if (settings.origin("toolTimeoutSeconds") === "default") return "";
  return `Its default timeout here is ${settings.get("toolTimeoutSeconds")} seconds. `;
}

/** Loads nothing until a command has run, or a thread with jobs is reopened. */
function jobHook(shell: SystemShell): RunHook {
  const load = async (): Promise<JobReminders> =>
    new (await import("./job-reminders.ts")).JobReminders(await shell.jobs());
  const ifHasJobs = async ({ thread }: Run): Promise<JobReminders | undefined> =>
    thread.events.some(({ type }) => type === "job") ? load() : undefined;
  return {
    onStart: async (run) => (await ifHasJobs(run))?.onStart(run),
    beforeRequest: async (run) => (await ifHasJobs(run))?.beforeRequest(run),
    beforeFinish: async (run) => (await ifHasJobs(run))?.beforeFinish(run),
    onEnd: async (run, outcome) => (shell.loadedJobs ? (await load()).onEnd(run, outcome) : undefined),
  };
}

export function activate(context: PluginContext): void {
  const shell = context.create(SystemShell);
  const runCommand: Tool<ToolInputs["run_command"]> = {
    prepare: async (input, run) => (await import("./run-command.ts")).planCommand(input, run),
  };
  const shellJob: Tool<ToolInputs["shell_job"]> = {
    prepare: async (input, run) => (await import("./job-tool.ts")).planJob(input, run, await shell.jobs()),
  };
  context.provide(SHELL, shell);
  context.bind(PROMPT_SECTIONS, "shell", async (run) =>
    (await modelHas("run_command", run))
      ? `run_command uses ${shell.name}, starting in the workspace root. ${timeLimitAdvice(run)}${await sandboxAdvice(run)}`.trimEnd()
      : undefined,
  );
  context.bind(TOOLS, "run_command", runCommand);
  context.bind(TOOLS, "shell_job", shellJob);
  context.bind(RUN_HOOKS, "jobs", jobHook(shell));
  for (const name of ["background", "jobs list", "jobs stop"] as const)
    context.bind(COMMAND_LIST, name, async (input) =>
      (await import("./job-commands.ts")).JOB_COMMANDS[name](await shell.jobs(), input),
    );
  context.onDispose(async () => (await shell.loadedJobs)?.close());
}
