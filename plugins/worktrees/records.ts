import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, saveFile, SleepyError } from "#kernel/api";

const VERSION = 1;

export interface WorktreeRecord {
  branch: string;
  base: string;
  /** The kernel reads this, so that the worktree has its origin's configuration however it is opened. */
  configFrom: string;
}

/** One repository's worktrees, as the home keeps them. */
export class Records {
  constructor(readonly folder: string) {}

  names(): string[] {
    const files = ifPresent(() => readdirSync(join(this.folder, ".records"))) ?? [];
    return files.filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -".json".length));
  }

  read(name: string): WorktreeRecord {
    const { version, ...record } = JSON.parse(readFileSync(this.pathOf(name), "utf8")) as WorktreeRecord & {
      version: number;
    };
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

  private pathOf(name: string): string {
    return join(this.folder, ".records", `${name}.json`);
  }
}
