import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { saveFile } from "#kernel/api";
import type { Thread, Threads } from "#kernel/contracts/threads";
import { labelsPath } from "./labels.ts";
import { EXTENSION, openingOf, storedLogs } from "./summaries.ts";

export async function fork(threads: Threads, id: string, through = Infinity): Promise<Thread> {
  const [source, copy] = [threads.open(id), threads.create()];
  // Events keep their numbers, by which later ones name them. What is queued belongs to the original.
  const events = source.events.filter(({ seq, type }) => seq <= through && type !== "queued");
  if (existsSync(source.blobFolder)) cpSync(source.blobFolder, copy.blobFolder, { recursive: true });
  await saveFile(copy.path, [copy.header, ...events].map((record) => `${JSON.stringify(record)}\n`).join(""), 0o600);
  await threads.label(copy.id, { name: `${threads.summary(id).name.slice(0, 190)} (fork)` });
  return threads.open(copy.id);
}

export function remove(log: string): void {
  const parents = storedLogs(dirname(log)).map(({ path }) => ({ path, parent: openingOf(path).header?.parent }));
  // The log goes last, so that a crash leaves a thread which can be deleted again.
  const removeTree = (path: string): void => {
    for (const child of parents) if (child.parent === basename(path, EXTENSION)) removeTree(child.path);
    for (const part of [`${path.slice(0, -EXTENSION.length)}.files`, labelsPath(path), path])
      rmSync(part, { recursive: true, force: true });
  };
  removeTree(log);
}
