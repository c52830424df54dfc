import type { Selection } from "#kernel/contracts/changes";
import type { CommandInput } from "#kernel/contracts/commands";
import type { Session } from "#kernel/contracts/sessions";

/** A review command's input, with its thread and the changes that it selects. */
export interface Call extends Omit<CommandInput, "session"> {
  session: Session;
  selection: Selection;
}
