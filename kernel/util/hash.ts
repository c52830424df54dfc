import { createHash } from "node:crypto";

/** Each part's length is hashed too, so that moving a boundary changes the result. */
export function contentHash(...parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}

/** A short name for a folder, for the files that are kept about it. */
export function folderKey(folder: string): string {
  return contentHash(folder).slice(0, 16);
}
