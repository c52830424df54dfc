// A folder's threads are stored by its path. Its identity shows whether the folder at that path is still the same one.
import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isRecord, replaceFile } from "#kernel/api";

const VERSION = 1;
const MARKER = "folder.json";

export interface FolderRecord {
  id: string;
  path: string;
  /** Its threads, once another folder has taken its path. */
  threads?: string[];
}

/**
 * A rename keeps a folder's inode and its creation time, and a copy has new ones, so no file in the project is needed.
 * An inode alone is used again after a deletion. The device's number is left out, because a restart can change it.
 */
export function identityOf(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { bigint: true });
    return stats.isDirectory() && stats.ino && stats.birthtimeNs > 0 ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
  } catch {
    return undefined;
  }
}

/** Says which folder last used this folder of threads. */
export const markerIn = (threadsFolder: string): string => join(threadsFolder, MARKER);

/** A record that is missing, damaged or from a newer release counts as none. */
export function readRecord(file: string): FolderRecord | undefined {
  try {
    const record: unknown = JSON.parse(readFileSync(file, "utf8"));
    if (!isRecord(record) || record.version !== VERSION) return undefined;
    const { id, path, threads } = record;
    if (typeof id !== "string" || !/^\d+-\d+$/.test(id) || typeof path !== "string") return undefined;
    return { id, path, threads: Array.isArray(threads) ? threads.map(String) : undefined };
  } catch {
    return undefined;
  }
}

export function writeRecord(file: string, record: FolderRecord): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, Buffer.from(JSON.stringify({ version: VERSION, ...record })), { mode: 0o600, flush: false });
}
