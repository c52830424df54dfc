import { actionsOf, chatLine, spelledOut, surfacesOf } from "#kernel/api";
import type { ActionSource, ShownAction } from "#kernel/contracts/editor";
import type { Scope } from "#kernel/contracts/kernel";

export function shownActions(scope: Scope, ...sources: ActionSource[]): ShownAction[] {
  const labelled = new Set(sources.flatMap(({ actions = [] }) => actions));
  return actionsOf(...sources).map((action) => {
    const line = spelledOut(chatLine(action, scope));
    return {
      // An error in an old log has a command but no label.
      label: labelled.has(action) ? spelledOut(action.label) : `Run ${line}`,
      command: action.command,
      line,
      runnable: surfacesOf(action, scope).some((surface) => surface !== "cli"),
    };
  });
}
