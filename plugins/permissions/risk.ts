import { sep } from "node:path";
import type { PathClass, Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Effect, Risk } from "#kernel/contracts/tools";

export interface Assessment {
  risk: Risk;
  reason: string;
}

const CLOSED: Partial<Record<PathClass, string>> = {
  outside: "is outside the workspace",
  credential: "is a credential file",
  ignored: "is listed in .sleepycodeignore",
};

function assessOne(effect: Effect, paths: Paths, run: Run): Assessment {
  if (effect.kind === "command") return { risk: "R3", reason: "It runs a command." };
  if (effect.kind === "network") return { risk: "R1", reason: `It reads from ${effect.host}.` };
  if (effect.kind === "other") return { risk: effect.risk ?? "R3", reason: effect.description };
  const reads = effect.kind === "file.read";
  if (reads && effect.path.startsWith(run.thread.blobFolder + sep))
    return { risk: "R0", reason: "It reads this thread's own output." };
  const path = paths.classify(effect.path);
  const closed = CLOSED[path.class];
  if (closed) return { risk: "R5", reason: `${path.relative} ${closed}.` };
  if (reads) return { risk: "R0", reason: "It reads the workspace." };
  return path.class === "config"
    ? { risk: "R4", reason: `It changes ${path.relative}, which is configuration.` }
    : { risk: "R2", reason: "It changes a file." };
}

/** The gravest of a call's effects. */
export function assess(effects: Effect[], paths: Paths, run: Run): Assessment {
  const harmless: Assessment = { risk: "R0", reason: "It changes nothing." };
  return effects
    .map((effect) => assessOne(effect, paths, run))
    .reduce((worst, each) => (each.risk > worst.risk ? each : worst), harmless);
}
