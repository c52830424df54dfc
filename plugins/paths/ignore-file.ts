import { statSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { messageOf, readText, SleepyError } from "#kernel/api";
import { entryAt } from "./links.ts";

export const IGNORE_FILE = ".sleepycodeignore";

/** One folder's `.sleepycodeignore`, read again whenever it changes. One that cannot be read throws. */
export class IgnoreFile {
  private readonly path: string;
  private loaded?: { stamp: string; rules: Ignore };

  constructor(folder: string) {
    this.path = join(folder, IGNORE_FILE);
  }

  covers(relative: string, absolute: string): boolean {
    if (relative === "." || relative.toLowerCase() === IGNORE_FILE) return false;
    return this.rules()?.ignores(entryAt(absolute)?.isDirectory() ? `${relative}/` : relative) ?? false;
  }

  rules(): Ignore | undefined {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    if (this.loaded?.stamp !== stamp)
      this.loaded = { stamp, rules: ignore({ allowRelativePaths: true }).add(this.lines()) };
    return this.loaded.rules;
  }

  private lines(): string[] {
    try {
      return readText(this.path).split(/\r\n?|\n/);
    } catch (cause) {
      throw new SleepyError({ code: "config.ignore-file", problem: `${this.path}: ${messageOf(cause)}`, cause });
    }
  }
}
