import { statSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { messageOf, readText, SleepyError } from "#kernel/api";
import type { Settings } from "#kernel/contracts/settings";
import { entryAt } from "./links.ts";

export const IGNORE_FILE = ".sleepycodeignore";

/** Patterns that close files to tools, written as in `.gitignore`. */
export abstract class IgnoreRules {
  abstract rules(): Ignore | undefined;

  covers(relative: string, absolute: string): boolean {
    if (relative === "." || relative.toLowerCase() === IGNORE_FILE) return false;
    return this.rules()?.ignores(entryAt(absolute)?.isDirectory() ? `${relative}/` : relative) ?? false;
  }
}

export class PathDenylist extends IgnoreRules {
  private loaded?: { patterns: string[]; rules: Ignore };

  constructor(private readonly settings: Settings) {
    super();
  }

  rules(): Ignore | undefined {
    const patterns = this.settings.get("pathDenylist");
    if (!patterns.length) return undefined;
    if (this.loaded?.patterns !== patterns)
      this.loaded = { patterns, rules: ignore({ allowRelativePaths: true }).add(patterns) };
    return this.loaded.rules;
  }
}

/** One folder's `.sleepycodeignore`, read again whenever it changes. One that cannot be read throws. */
export class IgnoreFile extends IgnoreRules {
  private readonly path: string;
  private loaded?: { stamp: string; rules: Ignore };

  constructor(folder: string) {
    super();
    this.path = join(folder, IGNORE_FILE);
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
