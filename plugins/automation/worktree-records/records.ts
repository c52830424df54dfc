import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, isRecord, messageOf, saveFile, SleepyError } from "#kernel/api";
import type { WorktreeRecord, WorktreeRecords } from "#kernel/contracts/worktree-records";

const VERSION = 1;

type StoredRecord = WorktreeRecord & { version: number };

function isStoredRecord(value: unknown): value is StoredRecord {
  if (!isRecord(value) || typeof value.version !== "number") return false;
  return (
    value.version > VERSION || [value.branch, value.base, value.configFrom].every((each) => typeof each === "string")
  );
}

export class RecordFiles implements WorktreeRecords {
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

  /** Also reads a record that a newer release wrote. */
  originOf(name: string): string {
    return this.parse(name).configFrom;
  }

  sibling(key: string): RecordFiles {
    return new RecordFiles(join(dirname(this.folder), key));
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
        next: `The worktree's branch is kept, and its files are in ${join(this.folder, name)}. Copy what you need, then delete that folder and the record file.`,
        cause,
      });
    }
  }

  private pathOf(name: string): string {
    return join(this.folder, ".records", `${name}.json`);
  }
}
