// Files that only save work. One that is damaged reads as missing, and is then made again.
import { uptime } from "node:os";
import { contentHash } from "#kernel/api";
import { entryAt, readIfPossible, type Store } from "./store.ts";

export function writeCache(store: Store, path: string, value: unknown): void {
  const text = JSON.stringify(value);
  store.write(path, `${contentHash(text)}\n${text}`);
}

export function readCache(path: string): unknown {
  const [hash, text = ""] = readIfPossible(path)?.toString().split("\n") ?? [];
  return hash === contentHash(text) ? JSON.parse(text) : undefined;
}

/** A power cut can fill new files with zeros and leave their sizes and times as they were. */
export function isFromThisBoot(path: string): boolean {
  return (entryAt(path)?.mtimeMs ?? 0) > Date.now() - uptime() * 1000;
}
