import { actionsOf } from "#kernel/api";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { ShowActions } from "../actions.ts";
import { errorLines } from "../status.ts";
import type { Screen } from "../tui/screen.ts";

/** The sentences are wrapped at words. The commands stay whole, so that they can be copied. */
export function printError(screen: Screen, error: ErrorRecord, showActions: ShowActions): void {
  screen.print(errorLines(error, screen.output.paint, () => []));
  screen.output.lines(showActions(actionsOf(error)));
}
