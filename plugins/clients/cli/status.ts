import { actionsOf } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { ShowActions } from "./actions.ts";
import type { Paint } from "./output.ts";
import { plain } from "./text.ts";

export const INTERRUPTED = 130;

export function statusOfError({ code }: ErrorRecord): number {
  if (/^(usage|config)\./.test(code)) return 2;
  return code.startsWith("paused.") ? 3 : 1;
}

export function statusOfOutcome({ status, error }: RunOutcome): number {
  return { done: 0, paused: 3, cancelled: INTERRUPTED, failed: error ? statusOfError(error) : 1 }[status];
}

export function errorLines(error: ErrorRecord, paint: Paint, showActions: ShowActions): string[] {
  const problem = paint(statusOfError(error) === 3 ? "yellow" : "red", plain(error.problem));
  return [problem, ...(error.next ? [plain(error.next)] : []), ...showActions(actionsOf(error))];
}
