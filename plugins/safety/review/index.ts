import type { PluginContext } from "#kernel/api";
import { type Command, COMMAND_LIST } from "#kernel/contracts/commands";
import { ReviewCommands } from "./commands.ts";

export function activate(context: PluginContext): void {
  const review = context.create(ReviewCommands);
  for (const name of ["undo", "redo", "revert", "diff", "history", "rewind", "keep", "stage", "commit"] as const) {
    const command: Command = async (input) => review[name](await review.open(input));
    context.bind(COMMAND_LIST, name, command);
  }
}
