// Files that a task's setup and check commands generate in its worktree are not the agent's work, and are not committed.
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

interface StoredFiles {
  files: [string, string][];
  /** Ignored files can be many and large, so their size and time are used in place of a fingerprint. Older records have none. */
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

export class GeneratedFiles {
  private constructor(
    readonly worktree: Worktree,
    /** In the worktree's git folder, so that it goes when the worktree does. */
    private readonly record: string,
    private readonly git: Git,
    private readonly worktrees: Worktrees,
  ) {}

  static async of(name: string, workspace: Workspace): Promise<GeneratedFiles> {
    const [git, worktrees] = [await workspace.get(GIT), await workspace.get(WORKTREES)];
    const worktree = await (worktrees.locate?.(name) ?? worktrees.get(name));
    const query = ["rev-parse", "--git-path", RECORD];
    const text = fs.existsSync(worktree.path) ? (await git.run(query, { cwd: worktree.path })).text : RECORD;
    return new GeneratedFiles(worktree, resolve(worktree.path, text), git, worktrees);
  }

  get isPrepared(): boolean {
    return fs.existsSync(this.record);
  }

  /** The generated files that are still unchanged. One that the agent has changed since is its work. */
  async paths(): Promise<string[]> {
    return this.stored().files.length ? this.untouchedIn((await this.status()).prints) : [];
  }

  /** The ignored files that the agent wrote. */
  async ignoredWork(): Promise<string[]> {
    const { ignored } = this.stored();
    const left = new Map(ignored);
    const isWork = (path: string, stamp: string): boolean =>
      ignored
        ? left.get(path) !== stamp
        : fs.lstatSync(join(this.worktree.path, path)).mtimeMs > fs.statSync(this.record).mtimeMs;
    return [...(await this.ignored())].flatMap(([path, stamp]) => (isWork(path, stamp) ? path : []));
  }

  /** `hasWork` says that the agent has been here, so existing uncommitted changes may be its own. */
  async setUp(work: () => Promise<void>, hasWork: boolean): Promise<void> {
    const before: Prints = hasWork ? (await this.status()).prints : new Map();
    const ignoredWork = hasWork ? await this.ignoredWork() : [];
    try {
      await work();
    } finally {
      let after = await this.status();
      if (await this.hideNewFolders(before, after.untracked)) after = await this.status();
      await this.store(
        [...after.prints].filter(([path]) => !before.has(path)),
        ignoredWork,
      );
    }
  }

  /**
   * New files, such as a test report, are removed. A rewritten one, such as a lockfile, may follow from the agent's
   * work, and so counts as generated only if the agent has changed nothing.
   */
  async check<Result>(work: () => Promise<Result>): Promise<Result> {
    const { prints: before, untracked } = await this.status();
    const left = new Set(this.untouchedIn(before));
    const ignoredWork = await this.ignoredWork();
    const isIdle = left.size === before.size && !(await this.commitsAhead());
    try {
      return await work();
    } finally {
      let after = await this.status();
      const created = [...after.untracked].filter((path) => !untracked.has(path));
      for (const path of created) this.delete(path);
      if (created.length) after = await this.status();
      await this.store(
        [...after.prints].filter(
          ([path, print]) => isIdle || (left.has(path) && (after.untracked.has(path) || print === before.get(path))),
        ),
        ignoredWork,
      );
    }
  }

  /**
   * A folder of packages, or one too large to list, is made to ignore itself. The agent may work in any other.
   * Returns whether there was such a folder.
   */
  private async hideNewFolders(before: Prints, untracked: Set<string>): Promise<boolean> {
    const { path: top, folder } = this.worktree;
    const kept = [join(folder, "/"), ...[...before.keys()].map((path) => join(top, path))];
    const files = [...untracked];
    if (!files.length) return false;
    const isBulk = (path: string): boolean =>
      PACKAGES.test(path) || files.filter((file) => file.startsWith(path)).length > MAX_LISTED_FILES;
    const bulk = (await this.untracked("--directory", "--no-empty-directory")).filter(
      // A workspace with nothing committed is itself listed, and the agent's work goes there.
      (path) => path.endsWith("/") && isBulk(path) && !kept.some((each) => each.startsWith(join(top, path))),
    );
    for (const path of bulk) fs.writeFileSync(join(top, path, ".gitignore"), "\n*\n", { flag: "a" });
    return bulk.length > 0;
  }

  private untouchedIn(uncommitted: Prints): string[] {
    return this.stored().files.flatMap(([path, print]) => (uncommitted.get(path) === print ? path : []));
  }

  /** Without a record that can be read, everything counts as the agent's work, and so is kept. */
  private stored(): StoredFiles {
    try {
      const { files, ignored } = JSON.parse(fs.readFileSync(this.record, "utf8")) as StoredFiles;
      return { files: [...files], ignored };
    } catch {
      return { files: [], ignored: [] };
    }
  }

  private async store(files: StoredFiles["files"], ignoredWork: string[]): Promise<void> {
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

  /** The files with uncommitted changes, and the untracked ones among them. */
  private async status(): Promise<{ prints: Prints; untracked: Set<string> }> {
    const { name, path: top } = this.worktree;
    const { all, untracked } = (await this.worktrees.uncommitted?.(name)) ?? {
      all: (await this.worktrees.get(name)).unsaved,
      untracked: await this.untracked(),
    };
    const prints: Prints = new Map();
    for (const path of all) prints.set(path, await fingerprintOf(join(top, path)));
    return { prints, untracked: new Set(untracked) };
  }

  private async commitsAhead(): Promise<number> {
    const { name } = this.worktree;
    return (await this.worktrees.ahead?.(name)) ?? (await this.worktrees.get(name)).ahead;
  }

  private async untracked(...flags: string[]): Promise<string[]> {
    const query = ["ls-files", "-z", "--others", "--exclude-standard", ...flags];
    return (await this.git.read(query, { cwd: this.worktree.path })).fields;
  }

  private delete(path: string): void {
    fs.rmSync(join(this.worktree.path, path), { recursive: true, force: true });
  }
}
