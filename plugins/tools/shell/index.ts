// On the start-up path for its prompt section, so all that runs a process is imported on first use.
import type { PluginContext } from "#kernel/api";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { WITHOUT_GIT_LOCATION } from "#kernel/contracts/git";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { SECRETS } from "#kernel/contracts/secrets";
import { SHELL } from "#kernel/contracts/shell";
import { type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { findShell } from "./find-shell.ts";

const SANDBOX_NOTE =
  " Commands are sandboxed: they can write only the workspace and temporary folders, reach only hosts that the user listed, and leave nothing running.";

export function activate(context: PluginContext): void {
  const { root, configRoot } = context.get(WORKSPACE);
  // In a worktree, git must not be led back to the repository whose hook started us.
  const env = { ...context.get(HOST).env, ...(root !== configRoot && WITHOUT_GIT_LOCATION) };
  const { kind, name, argv } = findShell(env);
  const runCommand: Tool<ToolInputs["run_command"]> = {
    prepare: async (input, run) => (await import("./run-command.ts")).planCommand(input, run),
  };
  context.provide(SHELL, {
    kind,
    argv,
    quote: (word) =>
      /^[\w./:=-]+$/.test(word)
        ? word
        : `'${kind === "bash" ? word.replaceAll("'", "'\\''") : word.replace(/['\u2018-\u201b]/g, "$&$&")}'`,
    async script(command, options) {
      const keys = (await context.scope.find(SECRETS))?.keyVariables() ?? [];
      return (await import("./script.ts")).runScript(
        argv(command),
        { ...options, env: { ...env, ...options.env } },
        keys,
      );
    },
    async start(program, { cwd, env: added, run }) {
      const keys = (await context.scope.find(SECRETS))?.keyVariables() ?? [];
      return (await import("./lasting.ts")).startLasting({ argv: program, cwd, env }, keys, added, run);
    },
    outputOf: async (command, cwd, call) => (await import("./run-command.ts")).outputOf(command, cwd, call),
    execute: async (program, cwd, call) => (await import("./execute.ts")).execute({ argv: program, cwd, env }, call),
  });
  context.bind(PROMPT_SECTIONS, "shell", (run) => {
    const limits = run.settings.get("sandbox") ? SANDBOX_NOTE : "";
    return `run_command uses ${name}, starting in the workspace root.${limits}`;
  });
  context.bind(TOOLS, "run_command", runCommand);
}
