// Runs engine commands for their result, and shows nothing.
import { findCommand } from "../util/find-command.ts";
import { type CommandInput, COMMANDS, NO_DIALOGS, type ResultOf } from "./commands.ts";
import type { Workspace } from "./kernel.ts";
import type { Session } from "./sessions.ts";

export type CommandCall = Omit<CommandInput, "args" | "options">;

/** Undefined if the command's plugin is disabled. */
export async function callCommand<Name extends string>(
  [name, ...args]: [Name, ...string[]],
  call: CommandCall,
): Promise<ResultOf<Name> | undefined> {
  const commands = await call.workspace.find(COMMANDS);
  const match = commands && (await findCommand(commands, [...name.split(" "), ...args], ["cli", "slash"]));
  // Commands are looked up at run time. Each one in CommandJson declares this same return type.
  return match && ((await commands.run(match, call)) as ResultOf<Name>);
}

/** For a command that the user did not start, and that asks nothing. */
export function readCommand<Name extends string>(
  words: [Name, ...string[]],
  workspace: Workspace,
  session: Session,
): Promise<ResultOf<Name> | undefined> {
  const { signal } = new AbortController();
  return callCommand(words, { workspace, dialogs: NO_DIALOGS, signal, session: async () => session });
}
