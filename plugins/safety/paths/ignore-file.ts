import { statSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { globSpellings, messageOf, readText, SleepyError } from "#kernel/api";
import type { FileReading } from "#kernel/contracts/kernel";
import type { Settings } from "#kernel/contracts/settings";
import { entryAt } from "./links.ts";

export const IGNORE_FILE = ".sleepycodeignore";
const LINE_END = /\r\n?|\n/;
const MAX_KEPT_PATTERNS = 500;

/** The file's patterns as `pathDenylist` rules, which the trust file stores. A pattern with a later exception cannot stand alone. */
export function readDenyPatterns(text: string): FileReading {
  const lines = text.split(LINE_END).filter((line) => line.trim() && !line.startsWith("#"));
  const patterns = lines.slice(lines.findLastIndex((line) => line.startsWith("!")) + 1).slice(0, MAX_KEPT_PATTERNS);
  return { items: patterns.map((name) => ({ name, settings: { pathDenylist: [name] } })) };
}

/** `app/[id]/` also protects the folder of that name. An exception gets no second meaning, which could expose a file. */
const rulesOf = (patterns: string[]): Ignore =>
  ignore({ allowRelativePaths: true }).add(
    patterns.flatMap((each) => (each.includes("[") && !each.startsWith("!") ? globSpellings(each) : each)),
  );

/** Patterns that protect files from tools, written as in `.gitignore`. */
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
    if (this.loaded?.patterns !== patterns) this.loaded = { patterns, rules: rulesOf(patterns) };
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
    if (this.loaded?.stamp !== stamp) this.loaded = { stamp, rules: rulesOf(this.lines()) };
    return this.loaded.rules;
  }

  private lines(): string[] {
    try {
      return readText(this.path).split(LINE_END);
    } catch (cause) {
      throw new SleepyError({ code: "config.ignore-file", problem: `${this.path}: ${messageOf(cause)}`, cause });
    }
  }
}
