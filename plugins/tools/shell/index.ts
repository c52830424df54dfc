import type { PluginContext } from "#kernel/api";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { SHELL } from "#kernel/contracts/shell";
import { type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { SystemShell } from "./system-shell.ts";

const SANDBOX_NOTE =
  " Commands are sandboxed: they can write only to the workspace and temporary folders, reach only hosts that the user listed, and leave nothing running.";

export function activate(context: PluginContext): void {
  const shell = context.create(SystemShell);
  const runCommand: Tool<ToolInputs["run_command"]> = {
    prepare: async (input, run) => (await import("./run-command.ts")).planCommand(input, run),
  };
  context.provide(SHELL, shell);
  context.bind(PROMPT_SECTIONS, "shell", (run) => {
    const limits = run.settings.get("sandbox") ? SANDBOX_NOTE : "";
    return `run_command uses ${shell.name}, starting in the workspace root.${limits}`;
  });
  context.bind(TOOLS, "run_command", runCommand);
}
