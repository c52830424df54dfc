// Runs engine commands for their result, and shows nothing.
import {
  type CommandInput,
  type CommandMatch,
  COMMANDS,
  type Commands,
  NO_DIALOGS,
  type ResultOf,
  type Surface,
} from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";

export type CommandCall = Omit<CommandInput, "args" | "options">;

export async function findCommand(
  commands: Commands,
  words: string[],
  surfaces: Surface[],
): Promise<CommandMatch | undefined> {
  for (const surface of surfaces) {
    const exists = (await commands.list(surface)).some(({ name }) => `${words.join(" ")} `.startsWith(`${name} `));
    if (exists) return commands.match(words, surface);
  }
  return undefined;
}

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
