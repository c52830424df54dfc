import { join } from "node:path";
import { CHANGES } from "#kernel/contracts/changes";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";

/** The files that this turn edited in earlier runs, which paused or were killed before they could check them. */
export function editedEarlier({ thread }: Run): string[] {
  const events = thread.activeEvents;
  const from = events.findLastIndex(
    (event) => (event.type === "user" && !event.steer) || (event.type === "run-end" && event.status === "done"),
  );
  const to = events.findLastIndex(({ type }) => type === "run-start");
  return events
    .slice(from + 1, to)
    .flatMap((event) => (event.type === "tool-start" ? event.effects : []))
    .flatMap((effect) => (effect.kind === "file.write" || effect.kind === "file.delete" ? [effect.path] : []));
}

/** What those files contained before the turn, from its checkpoints. */
export async function earlierOriginals(run: Run): Promise<Map<string, Buffer | undefined>> {
  const paths = new Set(editedEarlier(run));
  if (!paths.size) return new Map();
  const [{ root }, changes] = [await run.scope.get(WORKSPACE), await run.scope.find(CHANGES)];
  const files = (await changes?.files(run.thread)) ?? [];
  return new Map(
    files
      .filter(({ path, opaque }) => paths.has(path) && opaque !== "expired")
      .map(({ path, before }) => [join(root, path), before]),
  );
}
