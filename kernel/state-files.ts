import { mkdirSync } from "node:fs";
import { dirname } from "node:path";

/** Replaces one of the product's own files, so that a crash leaves the old text or the new. */
export async function saveFile(path: string, text: string, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text, { mode });
}
