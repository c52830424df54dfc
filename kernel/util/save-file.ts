import fs, { type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, ifPresent } from "./errors.ts";

interface ReplaceOptions {
  mode?: number;
  flush?: boolean;
  /** For a user's file: keeps its extended attributes, access lists and owner too, at the cost of writing it twice. */
  keepAttributes?: boolean;
}

/** Replaces one of the product's own files, and waits until the disk has it. */
export async function saveFile(path: string, text: string, mode?: number): Promise<void> {
  replaceFile(path, Buffer.from(text), { mode, flush: true });
}

/**
 * A crash or a full disk leaves the old content or the new. write-file-atomic would break hard links, take over
 * signals, and put a file in place of which a nearly full disk took only the start.
 */
export function replaceFile(path: string, content: Buffer, options: ReplaceOptions = {}): void {
  const old = ifPresent(() => fs.statSync(path, { throwIfNoEntry: false }));
  // A rename would go through even where the file is read-only.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  else fs.mkdirSync(dirname(path), { recursive: true });
  // A rename would part the file from its other names.
  if (old && old.nlink > 1) return overwrite(path, content, old.size);

  const target = old && fs.lstatSync(path).isSymbolicLink() ? fs.realpathSync.native(path) : path;
  const draft = spareNameFor(target);
  const descriptor = fs.openSync(draft, "wx", old ? 0o600 : (options.mode ?? 0o666));
  try {
    try {
      fs.writeFileSync(descriptor, content);
      if (old) copyAccess(old, options.mode ?? old.mode, descriptor);
      if (options.flush) fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    if (old && options.keepAttributes) replaceKeepingAttributes(target, draft, content, old);
    else fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

const spareNameFor = (path: string): string =>
  join(dirname(path), `.sleepycode-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);

/**
 * Node cannot copy attributes, so the original file must stay. The draft stands in for it while it is rewritten under a
 * spare name, and so the path always has the whole old content or the whole new.
 */
function replaceKeepingAttributes(path: string, draft: string, content: Buffer, old: Stats): void {
  const original = spareNameFor(path);
  try {
    fs.linkSync(path, original);
  } catch {
    // The file system has no hard links.
    return fs.renameSync(draft, path);
  }
  try {
    fs.renameSync(draft, path);
    try {
      overwrite(original, content, old.size);
      // Writing clears the set-id bits.
      if (old.mode & 0o6000) fs.chmodSync(original, old.mode);
      fs.renameSync(original, path);
    } catch {
      // The disk is full, or the file is a running program. The draft stays, with the new content.
    }
  } finally {
    fs.rmSync(original, { force: true });
  }
}

/** The new end is written first, so that a full disk is met before any old byte is gone. */
function overwrite(path: string, content: Buffer, oldSize: number): void {
  try {
    fs.appendFileSync(path, content.subarray(oldSize));
  } catch (error) {
    fs.truncateSync(path, oldSize);
    throw error;
  }
  fs.writeFileSync(path, content.subarray(0, oldSize), { flag: "r+" });
  fs.truncateSync(path, content.length);
}

function copyAccess({ uid, gid }: Stats, mode: number, descriptor: number): void {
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
