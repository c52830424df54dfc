// What a page's reads and acts are given.
import { basename } from "node:path";
import { findCommand, SleepyError } from "#kernel/api";
import { COMMANDS, type Dialogs, NO_DIALOGS, type ResultOf } from "#kernel/contracts/commands";
import type { PageAct, PageRead } from "#kernel/contracts/pages";

type Base = Omit<PageRead, "command">;

export function readCall(base: Base, dialogs: Dialogs = NO_DIALOGS): PageRead {
  const { workspace, signal, client } = base;
  return {
    ...base,
    async command<Name extends string>([name, ...args]: [Name, ...string[]]) {
      const commands = await workspace.get(COMMANDS);
      const match = await findCommand(commands, [...name.split(" "), ...args], ["cli", "slash"]);
      if (!match)
        throw new SleepyError({
          code: "usage.unknown-command",
          problem: `The plugin that provides the command "${name}" is disabled.`,
          next: "Enable it in Settings, under Plugins.",
        });
      // A command from a command line leaves the open chat alone, but an act may be meant for it.
      if (dialogs.interactive) match.surface = undefined;
      // Commands are looked up at run time. Each one in CommandJson declares this same return type.
      return (await commands.run(match, {
        workspace,
        dialogs,
        signal,
        session: () => client.session(),
      })) as ResultOf<Name>;
    },
  };
}

export function actCall(base: Base, dialogs: Dialogs, notify: PageAct["notify"]): PageAct {
  const read = readCall(base, dialogs);
  return {
    ...read,
    dialogs,
    notify,
    requireSaved(path) {
      if (base.client.isEditing?.(path))
        throw new SleepyError({
          code: "editor.unsaved",
          problem: `${basename(path)} has unsaved changes in an editor.`,
          next: "Save or revert them there, then try again.",
        });
    },
    async perform(words) {
      const result = await read.command(words);
      if (result.open) await base.client.openFile(result.open);
      // An opened file needs no message, unless there is more to do.
      if (result.text && (!result.open || result.actions?.length)) notify(result.text, result.actions);
      return result;
    },
  };
}
