import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { StoredImage } from "#kernel/contracts/events";
import type { Thread } from "#kernel/contracts/threads";

export function dataUrlOf({ blobFolder }: Thread, { mediaType, blob }: StoredImage): Promise<string | undefined> {
  return readFile(join(blobFolder, basename(blob)), "base64").then(
    (base64) => `data:${mediaType};base64,${base64}`,
    () => undefined,
  );
}
