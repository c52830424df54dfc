import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { contentHash } from "./hash.ts";
import { filesUnder } from "./patterns.ts";
import { packageCommands } from "./scripts.ts";

/** The hash of a file, of a folder's files, or of one script of a package, such as `package.json#lint`. */
export function hashOf(path: string): string {
  return contentHash(
    ...filesUnder(path, [".git"]).map((file) => contentHash(relative(path, file), readFileSync(file))),
    ...packageCommands(path),
  );
}
