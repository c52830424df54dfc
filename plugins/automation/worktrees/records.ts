import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, isRecord, messageOf, saveFile, SleepyError } from "#kernel/api";

const VERSION = 1;

export interface WorktreeRecord {
  branch: string;
  base: string;
  /** The kernel reads this, so that the worktree has its origin's configuration however it is opened. */
  configFrom: string;
  isolated?: boolean;
  /** For an isolated one, the commit that was last brought back to its branch. */
  tip?: string;
}

type StoredRecord = WorktreeRecord & { version: number };

function isStoredRecord(value: unknown): value is StoredRecord {
  if (!isRecord(value) || typeof value.version !== "number") return false;
  return (
    value.version > VERSION || [value.branch, value.base, value.configFrom].every((each) => typeof each === "string")
  );
}

/** One repository's worktrees, as the home keeps them. */
export class Records {
  constructor(readonly folder: string) {}

  names(): string[] {
    const files = ifPresent(() => readdirSync(join(this.folder, ".records"))) ?? [];
    return files.filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -".json".length));
  }

  read(name: string): WorktreeRecord {
    const { version, ...record } = this.parse(name);
    if (version <= VERSION) return record;
    throw new SleepyError({
      code: "config.newer-worktree",
      problem: `${this.pathOf(name)} was written by a newer SleepyCode.`,
      next: "Update SleepyCode.",
    });
  }

  write(name: string, record: WorktreeRecord): Promise<void> {
    return saveFile(this.pathOf(name), JSON.stringify({ version: VERSION, ...record }));
  }

  remove(name: string): void {
    rmSync(this.pathOf(name), { force: true });
  }

  private parse(name: string): StoredRecord {
    try {
      const stored: unknown = JSON.parse(readFileSync(this.pathOf(name), "utf8"));
      if (isStoredRecord(stored)) return stored;
      throw new Error("it is not a worktree record");
    } catch (cause) {
      throw new SleepyError({
        code: "worktree.unreadable",
        problem: `${this.pathOf(name)} cannot be read: ${messageOf(cause)}.`,
        next: `Its branch is kept, and its files are in ${join(this.folder, name)}. Take what you need, then delete that folder and the record.`,
        cause,
      });
    }
  }

  private pathOf(name: string): string {
    return join(this.folder, ".records", `${name}.json`);
  }
}
