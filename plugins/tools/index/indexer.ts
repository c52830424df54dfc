// The program that reads files and writes segments. It is the only part that parses the workspace.
import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { messageOf } from "#kernel/api";
import { FileReader, stampOf } from "./reading/file-reader.ts";
import { ParserThread } from "./reading/parser-thread.ts";
import type { FileRecord } from "./store/format.ts";
import { Store } from "./store/store.ts";
import { Writer } from "./store/writer.ts";

export interface Job {
  paths: string[];
  /** These are all the files that there are, so any other is forgotten. */
  complete: boolean;
}

export type Report = { kind: "progress" } | { kind: "done" } | { kind: "failed"; message: string };

const FILES_BETWEEN_PAUSES = 100;
/** Enough to keep the parser busy while a segment is written. */
const FILES_AHEAD = 32;

function fileAt(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

export function serve(root: string, folder: string, parserProgram: string): void {
  const report = (message: Report): void => void process.send?.(message, undefined, {}, () => undefined);
  const fail = (error: unknown): void => report({ kind: "failed", message: messageOf(error) });
  const [store, reader] = [new Store(folder), new FileReader(root, new ParserThread(parserProgram, fail))];

  async function work({ paths, complete }: Job): Promise<void> {
    store.sync();
    const writer = new Writer(store, () => report({ kind: "progress" }));
    const removed = new Set(complete ? store.files.keys() : paths);
    const reading: Promise<FileRecord>[] = [];
    for (const [count, path] of paths.entries()) {
      // Lets the process notice that its parent has exited.
      if (count % FILES_BETWEEN_PAUSES === 0) await setImmediate();
      const stats = fileAt(join(root, path));
      if (!stats) continue;
      removed.delete(path);
      if (store.files.get(path)?.entry.stamp !== stampOf(stats)) reading.push(reader.read(path, stats));
      if (reading.length > FILES_AHEAD) writer.add(await reading.shift()!);
    }
    for (const record of reading) writer.add(await record);
    writer.flush();
    writer.tidy(removed);
  }

  process.on("disconnect", () => process.exit());
  process.on("message", (job: Job) => {
    work(job).then(() => report({ kind: "done" }), fail);
  });
}
