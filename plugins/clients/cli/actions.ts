import { chatLine, commandText } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import type { Action } from "#kernel/contracts/problems";
import { plain } from "./text.ts";

/** Gives one line for each action: its label, then what to type. */
export type ShowActions = (actions: Action[]) => string[];

/** Slash commands that are flags in a shell, with the placeholder for a value that the action leaves open. */
const FLAGS = new Map([
  ["continue", []],
  ["model", ["ID"]],
  ["agent", ["NAME"]],
]);

function shellLine({ command }: Action): string {
  const [name = "", ...rest] = command;
  const placeholder = FLAGS.get(name);
  return `sleepycode ${commandText(placeholder ? [`--${name}`, ...(rest.length ? rest : placeholder)] : command)}`;
}

export const shellActions: ShowActions = (actions) =>
  actions.map((action) => plain(`${action.label}: ${shellLine(action)}`));

export function chatActions(scope: Scope): ShowActions {
  return (actions) => actions.map((action) => plain(`${action.label}: ${chatLine(action, scope)}`));
}
