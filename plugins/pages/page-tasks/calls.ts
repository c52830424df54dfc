import type { CommandResult } from "#kernel/contracts/commands";
import type { PageAct } from "#kernel/contracts/pages";
import type { TaskRunOptions } from "#kernel/contracts/tasks";

/** Shows each step with a Cancel button. */
export function withProgress(title: string, { dialogs, signal }: PageAct): TaskRunOptions {
  dialogs.progress(`${title}…`);
  return { signal, onProgress: (text) => dialogs.progress(`${title}: ${text}`) };
}

/** Runs a command that asks first. Says whether it was done, and shows nothing if the user said no. */
export async function confirmed(words: [string, ...string[]], { command, notify }: PageAct): Promise<boolean> {
  const { text, actions, exitCode }: CommandResult = await command(words);
  if (text && !exitCode) notify(text, actions);
  return !exitCode;
}
