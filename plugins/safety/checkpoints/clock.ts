import { CHECKPOINT_CLOCK, type CheckpointClock } from "#kernel/contracts/changes";
import type { Run } from "#kernel/contracts/runs";

export const SYSTEM_CLOCK: CheckpointClock = { elapsed: (from, to) => to - from };

export async function clockOf({ scope }: Run): Promise<CheckpointClock> {
  return (await scope.find(CHECKPOINT_CLOCK)) ?? SYSTEM_CLOCK;
}
