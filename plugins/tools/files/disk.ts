import fs, { type Stats } from "node:fs";
import { ifPresent, SleepyError } from "#kernel/api";

export function statOf(path: string): Stats | undefined {
  return ifPresent(() => fs.statSync(path, { throwIfNoEntry: false }));
}

/** As `statOf`, but of a link itself. */
export function entryAt(path: string): Stats | undefined {
  return ifPresent(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export function isLink(path: string): boolean {
  return entryAt(path)?.isSymbolicLink() ?? false;
}

export function notAFile(name: string, stats: Stats): SleepyError {
  return new SleepyError({
    code: "file.not-a-file",
    ...(stats.isDirectory()
      ? { problem: `${name} is a folder, not a file.`, next: "Use list_directory to see its contents." }
      : { problem: `${name} is a pipe, socket or device.`, next: "File tools work only on regular files." }),
  });
}

export function readFromDisk(path: string): Buffer | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  // Opening a pipe would block this whole process until something writes to it.
  if (!stats.isFile()) throw notAFile(path, stats);
  return ifPresent(() => fs.readFileSync(path));
}
