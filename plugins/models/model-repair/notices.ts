import type { Action } from "#kernel/contracts/problems";
import type { Run } from "#kernel/contracts/runs";

export function warn(run: Run | undefined, text: string, actions?: Action[]): void {
  run?.log.append({ type: "notice", level: "warning", text, actions });
}
