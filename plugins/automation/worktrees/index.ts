import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { TOOLS } from "#kernel/contracts/tools";
import { WORKTREES } from "#kernel/contracts/worktrees";
import { commandsFor } from "./commands.ts";
import { GitWorktrees } from "./service.ts";
import { toolsFor } from "./tools.ts";

export function activate(context: PluginContext): void {
  const worktrees = context.create(GitWorktrees);
  context.provide(WORKTREES, worktrees);
  for (const [name, command] of Object.entries(commandsFor(worktrees))) context.bind(COMMAND_LIST, name, command);
  for (const [name, tool] of Object.entries(toolsFor(worktrees))) context.bind(TOOLS, name, tool);
}
