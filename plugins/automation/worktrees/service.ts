import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { contentHash, didYouMean, inject, injectable, recordOf, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, type PathClass, PATHS, type Paths } from "#kernel/contracts/files";
import { GIT, type Git, type GitDiff } from "#kernel/contracts/git";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import type {
  ComparedFiles,
  MergePreview,
  MessageWriter,
  Install,
  OffBranchWork,
  UncommittedFiles,
  Worktree,
  WorktreeDiff,
  Worktrees,
  WorktreeStatus,
} from "#kernel/contracts/worktrees";
import { type OpenRecords, WORKTREE_RECORDS, type WorktreeRecord } from "#kernel/contracts/worktree-records";
import type { Checkout, MessageFor } from "./checkout.ts";
import { IsolatedClone } from "./clone.ts";
import { copyNodeModules, copyVirtualenvs, ignoringPackages, installFor, LOCKFILES } from "./dependencies.ts";
import { ignoredFiles } from "./ignored.ts";
import { LinkedWorktree } from "./linked.ts";
import { mergeBack } from "./merge.ts";
import { submodulesIn } from "./nested.ts";
import { commitOf } from "./queries.ts";
import { refuseLooseCommits, refuseOtherWork, refuseUncommitted } from "./refusals.ts";
import { type Repository, repositoryOf } from "./repository.ts";

const NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;
const LOCK_WAIT_MS = 120_000;

interface Opened {
  worktree: Worktree;
  checkout: Checkout;
}

function describe({ records, prefix }: Repository, name: string, record: Omit<WorktreeRecord, "configFrom">): Worktree {
  const { branch, base, isolated } = record;
  const path = join(records.folder, name);
  return { name, path, folder: resolve(path, prefix), branch, base, ...(isolated && { isolated }) };
}

async function statusOf(worktree: Worktree, checkout: Checkout): Promise<WorktreeStatus> {
  if (checkout.isOrphaned()) return { ...worktree, unsaved: [], ahead: 0, orphaned: true };
  const unsaved = existsSync(worktree.path) ? (await checkout.uncommitted()).all : [];
  return { ...worktree, unsaved, ahead: await checkout.ahead() };
}

@injectable()
export class GitWorktrees implements Worktrees {
  private found?: Repository;

  constructor(
    @inject(WORKTREE_RECORDS) private readonly openRecords: OpenRecords,
    @inject(GIT) private readonly git: Git,
    @inject(LOCKS) private readonly locks: Locks,
    @inject(PATHS) private readonly paths: Paths,
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  available(): Promise<boolean> {
    this.found = undefined;
    return this.repository().then(
      () => true,
      () => false,
    );
  }

  create(name: string, { branch = `sleepycode/${name}`, from = "HEAD", isolated = false } = {}): Promise<Worktree> {
    return this.withRepositoryLock(async (repository) => {
      const { records } = repository;
      if (!NAME.test(name) || branch.startsWith("-"))
        throw new SleepyError({
          code: "usage.worktree-name",
          problem: `"${NAME.test(name) ? branch : name}" cannot be used as a name.`,
          next: "Start with a letter or digit, and use up to 100 letters, digits, dots, dashes and underscores.",
        });
      if (records.names().some((each) => each.toLowerCase() === name.toLowerCase()))
        throw new SleepyError({
          code: "worktree.exists",
          problem: `A worktree named ${name} already exists.`,
          next: "Choose another name, or remove that worktree.",
        });
      const base = await commitOf(this.git, from);
      if (!base)
        throw new SleepyError({
          code: "usage.no-commit",
          problem: `There is no commit "${from}".`,
          next: "Pass a branch, tag or commit.",
        });
      const record = { branch, base, configFrom: this.workspace.configRoot, ...(isolated && { isolated }) };
      const worktree = describe(repository, name, record);
      if (isolated) await new IsolatedClone(this.git, repository, worktree).create();
      else await this.git.run(["worktree", "add", "--quiet", "-b", branch, worktree.path, base]);
      await records.write(name, record);
      // The workspace may be a folder that has nothing committed yet.
      mkdirSync(worktree.folder, { recursive: true });
      return worktree;
    });
  }

  async plannedInstall(): Promise<Install | undefined> {
    const { top, prefix } = await this.repository();
    const patterns = LOCKFILES.map((name) => `:(glob)**/${name}`);
    const { fields } = await this.git.read(["ls-files", "-z", "--with-tree=HEAD", "--", ...patterns], { cwd: top });
    const tracked = new Set(fields.map((path) => resolve(top, path)));
    return installFor(resolve(top, prefix), resolve(top), (path) => tracked.has(path));
  }

  async installDependencies(name: string, run: (install: Install) => Promise<void>): Promise<void> {
    const repository = await this.repository();
    const { worktree, checkout } = this.open(repository, name);
    await ignoringPackages(checkout, worktree.path, async () => {
      await copyNodeModules(worktree, repository.top);
      const install = installFor(worktree.folder, worktree.path, existsSync);
      await copyVirtualenvs(worktree, repository.top, install);
      if (install) await run(install);
    });
  }

  async list(): Promise<WorktreeStatus[]> {
    const repository = await this.repository();
    const all: WorktreeStatus[] = [];
    for (const name of repository.records.names())
      try {
        const worktree = describe(repository, name, repository.records.read(name));
        all.push(await statusOf(worktree, this.checkoutOf(repository, worktree)));
      } catch (error) {
        const unknown = describe(repository, name, { branch: "", base: "" });
        all.push({ ...unknown, unsaved: [], ahead: 0, error: recordOf(error) });
      }
    return all;
  }

  async get(name: string): Promise<WorktreeStatus> {
    const { worktree, checkout } = this.open(await this.repository(), name);
    return statusOf(worktree, checkout);
  }

  async locate(name: string): Promise<Worktree> {
    return this.open(await this.repository(), name).worktree;
  }

  async unsaved(name: string): Promise<string[]> {
    return (await this.uncommitted(name)).all;
  }

  async uncommitted(name: string): Promise<UncommittedFiles> {
    const { worktree, checkout } = this.open(await this.repository(), name);
    return existsSync(worktree.path) ? checkout.uncommitted() : { all: [], untracked: [] };
  }

  async ahead(name: string): Promise<number> {
    return this.open(await this.repository(), name).checkout.ahead();
  }

  async ignored(name: string): Promise<string[]> {
    const { worktree, checkout } = this.open(await this.repository(), name);
    return existsSync(worktree.path) ? ignoredFiles(checkout, worktree.path) : [];
  }

  async commitAll(name: string, message: string | MessageWriter, except: string[] = []): Promise<string | undefined> {
    const repository = await this.repository();
    const messageFor: MessageFor = async (parent, tree, env) =>
      typeof message === "string" ? message : message(await this.diffOf(repository, [parent, tree], env));
    return this.withWorktreeLock(repository, name, async (opened) =>
      existsSync(opened.worktree.path)
        ? opened.checkout.commit(messageFor, async () => {
            await this.stageAll(repository, opened.worktree, opened.checkout, except);
          })
        : undefined,
    );
  }

  async diff(name: string): Promise<WorktreeDiff> {
    const repository = await this.repository();
    const { base, tip } = await this.withWorktreeLock(repository, name, ({ checkout }) => checkout.range());
    const { files, patch } = await this.diffOf(repository, [base, tip]);
    return { files, patch, commit: tip };
  }

  async changedFiles(name: string): Promise<ComparedFiles> {
    const [repository, { filesBetween }] = [await this.repository(), await import("./preview-files.ts")];
    const { base, tip } = await this.withWorktreeLock(repository, name, ({ checkout }) => checkout.range());
    const shows = (path: string): boolean => this.shows(repository, path);
    return {
      root: resolve(repository.top),
      ...(await filesBetween(this.git, [base, tip], { cwd: repository.top, shows })),
    };
  }

  async preview(name: string): Promise<MergePreview> {
    const [repository, { previewMerge }] = [await this.repository(), await import("./preview.ts")];
    return this.withWorktreeLock(repository, name, (opened) =>
      previewMerge({
        git: this.git,
        repository,
        ...opened,
        stage: (onFiles) => this.stageAll(repository, opened.worktree, { onFiles }, []),
        shows: (path) => this.shows(repository, path),
      }),
    );
  }

  async offBranch(name: string): Promise<OffBranchWork> {
    const { checkout } = this.open(await this.repository(), name);
    return { ignored: await this.ignored(name), other: await checkout.otherWork() };
  }

  merge(name: string, { except = [] }: { except?: string[] } = {}): Promise<{ commits: number; files: string[] }> {
    return this.withBothLocks(name, async (repository, { worktree, checkout }) => {
      const status = await statusOf(worktree, checkout);
      await refuseUncommitted(this.git, status, except);
      const files = status.ahead ? await mergeBack(this.git, repository, worktree, await checkout.range()) : [];
      return { commits: status.ahead, files };
    });
  }

  remove(
    name: string,
    { discard = false, except = [] }: { discard?: boolean; except?: string[] } = {},
  ): Promise<{ branchKept: boolean }> {
    return this.withBothLocks(name, async (repository, { worktree, checkout }) => {
      const { branch, base } = worktree;
      if (!discard) {
        await refuseUncommitted(this.git, await statusOf(worktree, checkout), except);
        refuseOtherWork(worktree, await checkout.otherWork());
        await refuseLooseCommits(this.git, worktree, await checkout.range());
      }
      const unmerged = ["rev-list", "-1", "--ignore-missing", `refs/heads/${branch}`, "--not", "HEAD", base];
      const isNeeded = Boolean((await this.git.run(unmerged)).text) && (!discard || (await checkout.hasUserCommits()));
      await checkout.delete();
      repository.records.remove(name);
      // Git refuses to delete a branch that is checked out.
      if (!isNeeded) await this.git.run(["branch", "-D", branch], { accept: [1] });
      return { branchKept: Boolean(await commitOf(this.git, `refs/heads/${branch}`)) };
    });
  }

  private diffOf(repository: Repository, ends: string[], env?: Record<string, string>): Promise<GitDiff> {
    return this.git.diff(ends, { shows: (path) => this.shows(repository, path), cwd: repository.top, env });
  }

  /** A merge includes the whole repository's changes, also where the workspace is only a part of it. */
  private shows(repository: Repository, path: string): boolean {
    return [...OPEN_CLASSES, "outside"].includes(this.classOf(repository, path));
  }

  /** Returns the new files that may not be committed. */
  private async stageAll(
    repository: Repository,
    worktree: Worktree,
    checkout: Pick<Checkout, "onFiles">,
    except: string[],
  ): Promise<string[]> {
    const { fields: untracked } = await checkout.onFiles(["ls-files", "-z", "--others", "--exclude-standard"]);
    // Of a nested repository, which ends with a slash, git would commit only a pointer that leads nowhere.
    const skipped = untracked.filter((path) => path.endsWith("/") || this.classOf(repository, path) === "credential");
    // `git add` would run `git status` in a submodule, and so the filters that are configured there.
    const submodules = await submodulesIn(this.git, worktree.path);
    const input = [".", ...[...skipped, ...submodules, ...except].map((path) => `:(exclude,literal)${path}`)].join(
      "\0",
    );
    await checkout.onFiles(["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], { input });
    const pointers = submodules.filter((path) => !except.includes(path));
    if (pointers.length) await checkout.onFiles(["update-index", "--", ...pointers]);
    return skipped;
  }

  private open(repository: Repository, name: string): Opened {
    const names = repository.records.names();
    if (!names.includes(name))
      throw new SleepyError({
        code: "usage.no-worktree",
        problem: `There is no worktree "${name}".${didYouMean(name, names)}`,
        actions: [{ label: "List the worktrees", command: ["worktrees", "list"] }],
      });
    const worktree = describe(repository, name, repository.records.read(name));
    const checkout = this.checkoutOf(repository, worktree);
    if (!checkout.isOrphaned()) return { worktree, checkout };
    throw new SleepyError({
      code: "worktree.orphaned",
      problem: `The worktree ${name} is no longer registered in git. This happens when the repository is cloned again.`,
      next: `Copy what you need from ${worktree.path} and delete that folder. Then you can remove or discard the worktree.`,
    });
  }

  private checkoutOf(repository: Repository, worktree: Worktree): Checkout {
    return worktree.isolated
      ? new IsolatedClone(this.git, repository, worktree)
      : new LinkedWorktree(this.git, worktree);
  }

  private classOf({ top }: Repository, path: string): PathClass {
    return this.paths.classify(join(top, path), { keepLink: true }).class;
  }

  private async repository(): Promise<Repository> {
    if (!this.workspace.settings.get("worktrees"))
      throw new SleepyError({
        code: "config.worktrees-off",
        problem: "Worktrees are turned off.",
        next: 'Set "worktrees" to true.',
      });
    // A task asks many times in a row. Whatever changes the repository looks again first.
    if (!this.found || !existsSync(this.found.gitFolder))
      this.found = await repositoryOf(this.git, this.workspace, this.host.home, this.openRecords);
    return this.found;
  }

  /** Git can fail when several of these run at once, and parallel subagents would try. */
  private async withRepositoryLock<Result>(work: (repository: Repository) => Promise<Result>): Promise<Result> {
    this.found = undefined;
    const repository = await this.repository();
    return this.withLock(repository, ".lock", () => work(repository));
  }

  /** A diff also moves an isolated clone's branch, and a view may ask for one while a run commits. */
  private withWorktreeLock<Result>(
    repository: Repository,
    name: string,
    work: (opened: Opened) => Promise<Result>,
  ): Promise<Result> {
    // The name is not checked yet, so it is kept out of the path.
    return this.withLock(repository, `.lock-${contentHash(name)}`, async () => work(this.open(repository, name)));
  }

  private withBothLocks<Result>(
    name: string,
    work: (repository: Repository, opened: Opened) => Promise<Result>,
  ): Promise<Result> {
    return this.withRepositoryLock((repository) =>
      this.withWorktreeLock(repository, name, (opened) => work(repository, opened)),
    );
  }

  private async withLock<Result>(repository: Repository, name: string, work: () => Promise<Result>): Promise<Result> {
    const lock = await this.locks.acquire(join(repository.records.folder, name), LOCK_WAIT_MS);
    if ("holder" in lock)
      throw new SleepyError({
        code: "worktree.busy",
        problem: `Process ${lock.holder.pid} is changing this repository's worktrees.`,
        next: "Try again later.",
      });
    return work().finally(lock.release);
  }
}
