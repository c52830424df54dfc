import { chatLine, commandText } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import type { Action } from "#kernel/contracts/problems";

/** The protocol has no buttons, so each action is a line: its label, then what to type. */
export function actionLines(actions: Action[], scope: Scope): string[] {
  return actions.map((action) => {
    // Signing in may ask for a key, which must not pass through the protocol.
    const line = action.command[0] === "login" ? `sleepycode ${commandText(action.command)}` : chatLine(action, scope);
    return `${action.label}${line.startsWith("/") ? "" : " (in a terminal)"}: ${line}`;
  });
}
