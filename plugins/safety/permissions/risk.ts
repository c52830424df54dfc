import { sep } from "node:path";
import { matchesHost } from "#kernel/api";
import type { PathClass, Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { CommandEffect, CommandSegment, Effect, Risk } from "#kernel/contracts/tools";
import { whyConfiguration, withScripts } from "./scripts.ts";

export interface Assessment {
  risk: Risk;
  reason: string;
  /** For a command: `trustedCommands` covers all of it. */
  isTrusted?: boolean;
  /** The setting that lets another kind of effect run unasked. */
  trustedBy?: string;
  /** Why `commandDenylist` refuses it. */
  denial?: string;
  /** Why it cannot be checked against `commandDenylist`. */
  doubt?: string;
  segments?: CommandSegment[];
}

const CLOSED: Partial<Record<PathClass, string>> = {
  outside: "is outside the workspace",
  credential: "is a credential file",
  ignored: "is listed in .sleepycodeignore or a deny rule",
};

function assessHost(host: string, { settings }: Run): Assessment {
  if (matchesHost(host, settings.get("hostDenylist")))
    return { risk: "R5", reason: `${host} is listed in hostDenylist.` };
  const trustedBy = matchesHost(host, settings.get("trustedHosts")) ? "trustedHosts" : undefined;
  return { risk: "R1", reason: `It reads from ${host}.`, trustedBy };
}

function assessPlain(effect: Exclude<Effect, CommandEffect>, paths: Paths, run: Run): Assessment {
  if (effect.kind === "network") return assessHost(effect.host, run);
  if (effect.kind === "other") return { risk: effect.risk ?? "R3", reason: effect.description };
  const reads = effect.kind === "file.read";
  if (reads && effect.path.startsWith(run.thread.blobFolder + sep))
    return { risk: "R0", reason: "It reads this thread's own output." };
  const path = paths.classify(effect.path);
  const closed = CLOSED[path.class];
  if (closed) return { risk: "R5", reason: `${path.relative} ${closed}.` };
  if (reads) return { risk: "R0", reason: "It reads the workspace." };
  return path.class === "config"
    ? { risk: "R4", reason: whyConfiguration(path) }
    : { risk: "R2", reason: effect.kind === "file.delete" ? "It deletes a file." : "It changes a file." };
}

export async function assess(effect: Effect, paths: Paths, run: Run): Promise<Assessment> {
  const mayWrite = effect.kind === "command" || effect.kind === "file.write" || effect.kind === "file.delete";
  const known = mayWrite ? await withScripts(paths, effect, run) : paths;
  if (effect.kind !== "command") return assessPlain(effect, known, run);
  return (await import("./commands/assess.ts")).assessCommand(effect, known, run);
}

/** The first of those with the highest risk. */
export function gravest<Rated extends { risk: Risk }>(all: Rated[]): Rated | undefined {
  return all.reduce<Rated | undefined>((worst, each) => (!worst || each.risk > worst.risk ? each : worst), undefined);
}
