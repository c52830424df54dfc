import { closeSync, openSync, readSync, statSync } from "node:fs";

const MAGIC = "GGUF";

export function isGguf(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [file, start] = [openSync(path, "r"), Buffer.alloc(MAGIC.length)];
  try {
    readSync(file, start);
    return start.toString() === MAGIC;
  } finally {
    closeSync(file);
  }
}
