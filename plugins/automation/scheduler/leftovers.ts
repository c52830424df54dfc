// What a task's own commands leave in its worktree is not the agent's work, and stays off the branch.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { ifPresent, saveFile } from "#kernel/api";
import { GIT, type Git } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Worktree, WORKTREES, type Worktrees } from "#kernel/contracts/worktrees";

const VERSION = 1;
const RECORD = "sleepycode-leftovers.json";
const MAX_LISTED_FILES = 1000;
const PACKAGES = /(^|\/)(node_modules|\.?venv|vendor)\/$/;

/** The fingerprint of each file, by its path in the checkout. */
type Prints = Map<string, string>;

interface Noted {
  files: [string, string][];
  /** Ignored files can be many and large, so their size and time stand in for a fingerprint. Older records have none. */
  ignored?: [string, string][];
}

async function fingerprintOf(path: string): Promise<string> {
  const stats = ifPresent(() => fs.lstatSync(path));
  if (stats?.isSymbolicLink()) return `link ${fs.readlinkSync(path)}`;
  if (!stats?.isFile()) return stats ? "folder" : "absent";
  const hash = createHash("sha256");
  for await (const chunk of fs.createReadStream(path)) hash.update(chunk as Buffer);
  return `${stats.mode} ${hash.digest("hex")}`;
}

export class Leftovers {
  private constructor(
    readonly worktree: Worktree,
    /** In the worktree's git folder, so that it goes when the worktree does. */
    private readonly record: string,
    private readonly git: Git,
    private readonly worktrees: Worktrees,
  ) {}

  static async of(name: string, workspace: Workspace): Promise<Leftovers> {
    const [git, worktrees] = [await workspace.get(GIT), await workspace.get(WORKTREES)];
    const worktree = await (worktrees.locate?.(name) ?? worktrees.get(name));
    const query = ["rev-parse", "--git-path", RECORD];
    const text = fs.existsSync(worktree.path) ? (await git.run(query, { cwd: worktree.path })).text : RECORD;
    return new Leftovers(worktree, resolve(worktree.path, text), git, worktrees);
  }

  get isPrepared(): boolean {
    return fs.existsSync(this.record);
  }

  /** Those that are still as they were left. One that the agent has changed since is its work. */
  async paths(): Promise<string[]> {
    return this.noted().files.length ? this.untouchedIn(await this.unsaved()) : [];
  }

  /** The ignored files that the agent wrote. */
  async ignoredWork(): Promise<string[]> {
    const { ignored } = this.noted();
    const left = new Map(ignored);
    const isWork = (path: string, stamp: string): boolean =>
      ignored
        ? left.get(path) !== stamp
        : fs.lstatSync(join(this.worktree.path, path)).mtimeMs > fs.statSync(this.record).mtimeMs;
    return [...(await this.ignored())].flatMap(([path, stamp]) => (isWork(path, stamp) ? path : []));
  }

  /** `hasWork` says that the agent has been here, so that what is unsaved already may be its own. */
  async setUp(work: () => Promise<void>, hasWork: boolean): Promise<void> {
    const before: Prints = hasWork ? await this.unsaved() : new Map();
    const ignoredWork = hasWork ? await this.ignoredWork() : [];
    try {
      await work();
    } finally {
      await this.hideNewFolders(before);
      await this.note(
        [...(await this.unsaved())].filter(([path]) => !before.has(path)),
        ignoredWork,
      );
    }
  }

  /**
   * New files, such as a test report, are removed. A rewritten one, such as a lockfile, may follow from the agent's
   * work, and so counts as a leftover only if there is none.
   */
  async check<Result>(work: () => Promise<Result>): Promise<Result> {
    const [before, untracked] = [await this.unsaved(), new Set(await this.untracked())];
    const left = new Set(this.untouchedIn(before));
    const ignoredWork = await this.ignoredWork();
    const isIdle = left.size === before.size && !(await this.worktrees.get(this.worktree.name)).ahead;
    try {
      return await work();
    } finally {
      for (const path of await this.untracked()) if (!untracked.has(path)) this.delete(path);
      const stillUntracked = new Set(await this.untracked());
      await this.note(
        [...(await this.unsaved())].filter(
          ([path, print]) => isIdle || (left.has(path) && (stillUntracked.has(path) || print === before.get(path))),
        ),
        ignoredWork,
      );
    }
  }

  /** A folder of packages, or one too large to list, is made to ignore itself. The agent may work in any other. */
  private async hideNewFolders(before: Prints): Promise<void> {
    const { path: top, folder } = this.worktree;
    const kept = [join(folder, "/"), ...[...before.keys()].map((path) => join(top, path))];
    const files = await this.untracked();
    if (!files.length) return;
    const isBulk = (path: string): boolean =>
      PACKAGES.test(path) || files.filter((file) => file.startsWith(path)).length > MAX_LISTED_FILES;
    for (const path of await this.untracked("--directory", "--no-empty-directory"))
      // A workspace with nothing committed is itself listed, and the agent's work goes there.
      if (path.endsWith("/") && isBulk(path) && !kept.some((each) => each.startsWith(join(top, path))))
        fs.writeFileSync(join(top, path, ".gitignore"), "\n*\n", { flag: "a" });
  }

  private untouchedIn(unsaved: Prints): string[] {
    return this.noted().files.flatMap(([path, print]) => (unsaved.get(path) === print ? path : []));
  }

  /** Without a record that can be read, everything counts as the agent's work, and so is kept. */
  private noted(): Noted {
    try {
      const { files, ignored } = JSON.parse(fs.readFileSync(this.record, "utf8")) as Noted;
      return { files: [...files], ignored };
    } catch {
      return { files: [], ignored: [] };
    }
  }

  private async note(files: Noted["files"], ignoredWork: string[]): Promise<void> {
    const ignored = await this.ignored();
    for (const path of ignoredWork) ignored.delete(path);
    await saveFile(this.record, JSON.stringify({ version: VERSION, files, ignored: [...ignored] }));
  }

  private async ignored(): Promise<Prints> {
    const prints: Prints = new Map();
    for (const path of (await this.worktrees.ignored?.(this.worktree.name)) ?? []) {
      const stats = ifPresent(() => fs.lstatSync(join(this.worktree.path, path)));
      if (stats) prints.set(path, `${stats.size} ${stats.mtimeMs}`);
    }
    return prints;
  }

  private async unsaved(): Promise<Prints> {
    const prints: Prints = new Map();
    const { name } = this.worktree;
    for (const path of (await this.worktrees.unsaved?.(name)) ?? (await this.worktrees.get(name)).unsaved)
      prints.set(path, await fingerprintOf(join(this.worktree.path, path)));
    return prints;
  }

  private async untracked(...flags: string[]): Promise<string[]> {
    const query = ["ls-files", "-z", "--others", "--exclude-standard", ...flags];
    return (await this.git.read(query, { cwd: this.worktree.path })).fields;
  }

  private delete(path: string): void {
    fs.rmSync(join(this.worktree.path, path), { recursive: true, force: true });
  }
}
