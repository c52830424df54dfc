import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import type { Run } from "#kernel/contracts/runs";
import type { Launch, Started } from "#kernel/contracts/shell";
import { commandEnvironment } from "./environment.ts";
import { applyLaunchWrappers, startMarked } from "./launch.ts";
import { GRACE_MS, stopProcessTree } from "./process-tree.ts";

/** Starts a process and leaves its standard streams to the caller. After `release`, it may outlive this process. */
export async function startProcess(
  given: Launch,
  withheld: string[],
  added?: Launch["env"],
  run?: Run,
): Promise<Started & { release: () => void }> {
  const launch = { ...given, env: { ...commandEnvironment(given.env, withheld), ...added } };
  const started = await startMarked(run ? await applyLaunchWrappers(launch, run) : launch, "pipe");
  const child = started.child as ChildProcessWithoutNullStreams;
  const { mark, release } = started;
  // The process need not read its input, and its end is reported by its exit.
  for (const source of [child, child.stdin]) source.on("error", () => undefined);
  const closed = new Promise<void>((resolve) => child.once("close", resolve));
  let stopping: Promise<void> | undefined;
  const end = async (): Promise<void> => {
    await stopProcessTree(child.pid, mark, () => Promise.race([closed, delay(GRACE_MS, undefined, { ref: false })]));
    release();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  return { child, release, stop: () => (stopping ??= end()) };
}
