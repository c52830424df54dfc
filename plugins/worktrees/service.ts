import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { contentHash, didYouMean, ifPresent, inject, injectable, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS, type Paths } from "#kernel/contracts/files";
import { GIT, type Git } from "#kernel/contracts/git";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import type { Worktree, WorktreeDiff, Worktrees, WorktreeStatus } from "#kernel/contracts/worktrees";
import { identity, mergeBack } from "./merge.ts";
import { STATUS, submodulesWithWork } from "./nested.ts";
import { Records } from "./records.ts";

const NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;
const LOCK_WAIT_MS = 120_000;
const MAX_NAMES = 10;

interface Repository {
  top: string;
  /** The workspace's place in it. */
  prefix: string;
  records: Records;
}

@injectable()
export class GitWorktrees implements Worktrees {
  constructor(
    @inject(GIT) private readonly git: Git,
    @inject(LOCKS) private readonly locks: Locks,
    @inject(PATHS) private readonly paths: Paths,
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  available(): Promise<boolean> {
    return this.repository().then(
      () => true,
      () => false,
    );
  }

  create(name: string, { branch = `sleepycode/${name}`, from = "HEAD" } = {}): Promise<Worktree> {
    return this.locked(async (repository) => {
      const { records } = repository;
      if (!NAME.test(name) || branch.startsWith("-"))
        throw new SleepyError({
          code: "usage.worktree-name",
          problem: `"${NAME.test(name) ? branch : name}" cannot be used as a name.`,
          next: "Start with a letter or digit, and use up to 100 of those, dots, dashes and underscores.",
        });
      if (records.names().some((each) => each.toLowerCase() === name.toLowerCase()))
        throw new SleepyError({
          code: "worktree.exists",
          problem: `There is a worktree ${name} already.`,
          next: "Choose another name, or remove that one.",
        });
      const { text: base } = await this.git.run(
        ["rev-parse", "--quiet", "--verify", "--end-of-options", `${from}^{commit}`],
        { accept: [1] },
      );
      if (!base)
        throw new SleepyError({
          code: "usage.no-commit",
          problem: `There is no commit "${from}".`,
          next: "Name a branch, tag or commit.",
        });
      await this.git.run(["worktree", "add", "--quiet", "-b", branch, join(records.folder, name), base]);
      await records.write(name, { branch, base, configFrom: this.workspace.configRoot });
      const worktree = this.describe(repository, name);
      // The workspace may be a folder that has nothing committed yet.
      mkdirSync(worktree.folder, { recursive: true });
      return worktree;
    });
  }

  async list(): Promise<WorktreeStatus[]> {
    const repository = await this.repository();
    const all: WorktreeStatus[] = [];
    for (const name of repository.records.names()) all.push(await this.statusOf(this.describe(repository, name)));
    return all;
  }

  async get(name: string): Promise<WorktreeStatus> {
    const repository = await this.repository();
    const names = repository.records.names();
    if (!names.includes(name))
      throw new SleepyError({
        code: "usage.no-worktree",
        problem: `There is no worktree "${name}".${didYouMean(name, names)}`,
        next: '"worktrees list" shows them.',
      });
    const worktree = await this.statusOf(this.describe(repository, name));
    if (!worktree.orphaned) return worktree;
    throw new SleepyError({
      code: "worktree.orphaned",
      problem: `Git no longer knows the worktree ${name}, as happens when the repository is cloned anew.`,
      next: `Take what you need from ${worktree.path} and delete that folder. Then it can be removed or discarded.`,
    });
  }

  async commitAll(name: string, message: string, except: string[] = []): Promise<string | undefined> {
    const { path: cwd } = await this.get(name);
    const { top } = await this.repository();
    const { fields: untracked } = await this.git.run(["ls-files", "-z", "--others", "--exclude-standard"], { cwd });
    // Of a nested repository, which ends with a slash, git would commit only a pointer that leads nowhere.
    const unfit = untracked.filter(
      (path) => path.endsWith("/") || this.paths.classify(join(top, path), { keepLink: true }).class === "credential",
    );
    const input = [".", ...[...unfit, ...except].map((path) => `:(exclude,literal)${path}`)].join("\0");
    await this.git.run(["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], { cwd, input });
    if (!(await this.git.run(["diff-index", "--cached", "--quiet", "HEAD"], { cwd, accept: [1] })).status)
      return undefined;
    await this.git.run(["commit", "--quiet", "--no-gpg-sign", "--file=-"], {
      cwd,
      input: message,
      env: await identity(this.git, cwd),
    });
    return (await this.git.run(["rev-parse", "HEAD"], { cwd })).text;
  }

  async diff(name: string): Promise<WorktreeDiff> {
    const worktree = await this.get(name);
    // A merge brings the whole repository's changes, also where the workspace is only a part of it.
    const { top } = await this.repository();
    const shows = (path: string): boolean =>
      [...OPEN_CLASSES, "outside"].includes(this.paths.classify(join(top, path), { keepLink: true }).class);
    const { files, patch } = await this.git.diff([worktree.base, await this.tipOf(worktree)], { shows, cwd: top });
    return { files, patch };
  }

  merge(name: string): Promise<{ commits: number; files: string[] }> {
    return this.locked(async ({ top }) => {
      const worktree = await this.get(name);
      await this.refuseUnsaved(worktree);
      if (worktree.ahead && !existsSync(worktree.path))
        throw new SleepyError({
          code: "worktree.missing",
          problem: `The folder of ${name} is gone.`,
          next: `Run "git merge ${worktree.branch}".`,
        });
      return { commits: worktree.ahead, files: worktree.ahead ? await mergeBack(this.git, worktree, top) : [] };
    });
  }

  remove(name: string, { discard = false } = {}): Promise<{ branchKept: boolean }> {
    return this.locked(async ({ records }) => {
      const worktree = await this.get(name);
      const { path, branch, base } = worktree;
      if (!discard) {
        await this.refuseUnsaved(worktree);
        await this.refuseLooseCommits(worktree);
      }
      // Unforced, git refuses any worktree that has a submodule. If the folder is gone, git may have forgotten it too.
      await this.git.run(["worktree", "remove", "--force", path], { accept: existsSync(path) ? [] : [128] });
      records.remove(name);
      const unmerged = await this.git.run([
        "rev-list",
        "-1",
        "--ignore-missing",
        `refs/heads/${branch}`,
        "--not",
        "HEAD",
        base,
      ]);
      const branchKept = !discard && Boolean(unmerged.text);
      if (!branchKept) await this.git.run(["branch", "-D", branch], { accept: [1] });
      return { branchKept };
    });
  }

  private async refuseUnsaved({ name, unsaved, path, base }: WorktreeStatus): Promise<void> {
    const submodules = existsSync(path) ? await submodulesWithWork(this.git, path, base) : [];
    const nested = [...submodules, ...unsaved.filter((each) => each.endsWith("/"))];
    if (nested.length)
      throw new SleepyError({
        code: "worktree.unsaved",
        problem: `${name} has work in repositories of their own, which its branch cannot hold: ${nested.join(", ")}.`,
        next: `In ${path}, commit and push that work, move it away or delete it.`,
      });
    if (unsaved.length)
      throw new SleepyError({
        code: "worktree.unsaved",
        problem: `${name} has uncommitted work: ${unsaved.slice(0, MAX_NAMES).join(", ")}${unsaved.length > MAX_NAMES ? " and more" : ""}.`,
        next: `Merge it with a commit message, or commit or discard it in ${path}.`,
      });
  }

  private async refuseLooseCommits(worktree: Worktree): Promise<void> {
    const kept = ["--branches", "--tags", "--remotes", worktree.base];
    if ((await this.git.run(["rev-list", "-1", "--ignore-missing", await this.tipOf(worktree), "--not", ...kept])).text)
      throw new SleepyError({
        code: "worktree.unsaved",
        problem: `${worktree.name} has commits that are on no branch.`,
        next: `Merge it, or make a branch in ${worktree.path}.`,
      });
  }

  private async repository(): Promise<Repository> {
    if (!this.workspace.settings.get("worktrees"))
      throw new SleepyError({
        code: "config.worktrees-off",
        problem: "Worktrees are turned off.",
        next: 'Set "worktrees" to true.',
      });
    const query = ["rev-parse", "--show-toplevel", "--git-common-dir", "--show-prefix", "HEAD"];
    const { status, text } = await this.git.run(query, { accept: [128] });
    if (status)
      throw new SleepyError({
        code: "worktree.no-repository",
        problem: "Worktrees need a git repository that has a commit.",
        next: 'Run "git init" and commit first.',
      });
    const [top = "", common = "", prefix = ""] = text.split("\n");
    const key = contentHash(realpathSync.native(resolve(this.workspace.root, common))).slice(0, 12);
    mkdirSync(this.host.home, { recursive: true });
    return {
      top: resolve(top),
      prefix,
      records: new Records(join(realpathSync.native(this.host.home), "worktrees", key)),
    };
  }

  /** Git does not take well to several of these at once, and parallel subagents would try. */
  private async locked<Result>(work: (repository: Repository) => Promise<Result>): Promise<Result> {
    const repository = await this.repository();
    const lock = await this.locks.acquire(join(repository.records.folder, ".lock"), LOCK_WAIT_MS);
    if ("holder" in lock)
      throw new SleepyError({
        code: "worktree.busy",
        problem: `Process ${lock.holder.pid} is changing this repository's worktrees.`,
        next: "Try again later.",
      });
    return work(repository).finally(lock.release);
  }

  private describe({ records, prefix }: Repository, name: string): Worktree {
    const { branch, base } = records.read(name);
    const path = join(records.folder, name);
    return { name, path, folder: resolve(path, prefix), branch, base };
  }

  private async tipOf({ path, branch, base }: Worktree): Promise<string> {
    const [name, cwd] = existsSync(path) ? ["HEAD", path] : [`refs/heads/${branch}`, undefined];
    return (await this.git.run(["rev-parse", "--quiet", "--verify", name], { cwd, accept: [1] })).text || base;
  }

  private async statusOf(worktree: Worktree): Promise<WorktreeStatus> {
    const link = ifPresent(() => readFileSync(join(worktree.path, ".git"), "utf8").replace("gitdir:", "").trim());
    if (existsSync(worktree.path) && !(link && existsSync(resolve(worktree.path, link))))
      return { ...worktree, unsaved: [], ahead: 0, orphaned: true };
    // The repository's filters made these files, and without them each would look changed.
    const options = { cwd: worktree.path, env: { GIT_OPTIONAL_LOCKS: "0" } };
    const lines = existsSync(worktree.path) ? (await this.git.run(STATUS, options)).fields : [];
    const ahead = await this.git.run(["rev-list", "--count", "--ignore-missing", await this.tipOf(worktree), "^HEAD"]);
    return { ...worktree, unsaved: lines.map((line) => line.slice(3)), ahead: Number(ahead.text) };
  }
}
