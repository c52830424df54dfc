import { actionsOf, chatLine } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import type { ThreadEvent } from "#kernel/contracts/events";
import type { Scope } from "#kernel/contracts/kernel";

/** The commands that were suggested with an event, written as they are typed in a chat. */
export function actionLines(event: ThreadEvent, scope: Scope): string[] {
  const source =
    event.type === "run-end"
      ? event.error
      : event.type === "notice" || event.type === "tool-result"
        ? event
        : undefined;
  // A reader of this thread may have another one open.
  return actionsOf(source ?? {})
    .filter((action) => !actsOnThread(action))
    .map((action) => `${action.label}: ${chatLine(action, scope)}`);
}
