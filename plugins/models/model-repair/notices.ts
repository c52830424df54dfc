import type { Run } from "#kernel/contracts/runs";

export function warn(run: Run | undefined, text: string): void {
  run?.log.append({ type: "notice", level: "warning", text });
}
