import fs, { type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, ifPresent, SleepyError } from "#kernel/api";

export function statOf(path: string): Stats | undefined {
  return ifPresent(() => fs.statSync(path, { throwIfNoEntry: false }));
}

export function isLink(path: string): boolean {
  return ifPresent(() => fs.lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink() ?? false;
}

export function notAFile(name: string, stats: Stats): SleepyError {
  return new SleepyError({
    code: "file.not-a-file",
    ...(stats.isDirectory()
      ? { problem: `${name} is a folder, not a file.`, next: "Use list_directory to see what it holds." }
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

/** A crash leaves the old content or the new. write-file-atomic would break hard links and take over signals. */
export function writeToDisk(path: string, content: Buffer): void {
  const old = statOf(path);
  // A rename would go through even where the file is read-only.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  else fs.mkdirSync(dirname(path), { recursive: true });
  // A rename would part the file from its other names.
  if (old && old.nlink > 1) return fs.writeFileSync(path, content);

  const draft = join(dirname(path), `.sleepycode-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const descriptor = fs.openSync(draft, "wx", old ? 0o600 : 0o666);
  try {
    try {
      fs.writeFileSync(descriptor, content);
      if (old) copyAccess(old, descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(draft, old && isLink(path) ? fs.realpathSync.native(path) : path);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

function copyAccess({ uid, gid, mode }: Stats, descriptor: number): void {
  // The owner goes first, since changing it clears the set-id bits.
  for (const copy of [() => fs.fchownSync(descriptor, uid, gid), () => fs.fchmodSync(descriptor, mode)]) {
    try {
      copy();
    } catch (error) {
      // Only root may give a file away, and some file systems have no owners or modes.
      if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes(codeOf(error) ?? "")) throw error;
    }
  }
}
