import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Git, GitOptions, GitOutput } from "#kernel/contracts/git";
import type { UncommittedFiles, Worktree } from "#kernel/contracts/worktrees";
import type { Checkout, MessageFor, Range, Snapshot } from "./checkout.ts";
import { CloneCommits } from "./clone-commits.ts";
import { CloneFolder } from "./clone-folder.ts";
import { commitOf, countAhead, identity, isAncestor, linesOf, unfinishedIn } from "./queries.ts";
import type { Repository } from "./repository.ts";

const FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];

/** A checkout with git state of its own. Only its one branch is fetched into the workspace's repository. */
export class IsolatedClone implements Checkout {
  private readonly folder: CloneFolder;
  private readonly commits: CloneCommits;
  private readonly ref: string;

  constructor(
    private readonly git: Git,
    private readonly repository: Repository,
    private readonly worktree: Worktree,
  ) {
    this.folder = new CloneFolder(git, repository, worktree);
    this.commits = new CloneCommits(git, this.folder, worktree);
    this.ref = `refs/heads/${worktree.branch}`;
    this.folder.repairLinks();
  }

  async create(): Promise<void> {
    await this.folder.create();
    await this.git.run(["branch", "--no-track", this.worktree.branch, this.worktree.base]).catch(async (error) => {
      await this.folder.delete();
      throw error;
    });
  }

  isOrphaned(): boolean {
    return existsSync(this.worktree.path) && !this.folder.isComplete;
  }

  onFiles(args: string[], options?: GitOptions): Promise<GitOutput> {
    return this.folder.onFiles(args, options);
  }

  async uncommitted(): Promise<UncommittedFiles> {
    const flags = ["-z", "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules=dirty"];
    const settings = { "diff.autoRefreshIndex": "true" };
    const changed = await this.folder.onIndexCopy(["diff", ...flags, await this.parent(), "--"], { settings });
    const untracked = await this.onFiles(["ls-files", "-z", "--others", "--exclude-standard"]);
    return { all: [...new Set([...changed.fields, ...untracked.fields])], untracked: untracked.fields };
  }

  async ahead(): Promise<number> {
    const { base, tip } = await this.ownRange();
    return base === tip ? 0 : countAhead(this.git, tip, this.withOwnObjects);
  }

  async range(): Promise<Range> {
    const range = await this.ownRange();
    const current = await commitOf(this.git, this.ref);
    if (current !== range.tip && this.folder.isComplete) await this.fetchBranch(range.tip, current);
    return range;
  }

  async snapshot(): Promise<Snapshot> {
    const { gitFolder, isComplete } = this.folder;
    const [range, index] = [await this.ownRange(), join(gitFolder, "index")];
    if (!isComplete) return { range, parent: range.tip, index };
    return { range, parent: await this.parent(), index, objects: join(gitFolder, "objects") };
  }

  async commit(message: MessageFor, stage: () => Promise<void>): Promise<string | undefined> {
    // A commit now would contain conflict markers, and the agent could not finish what it began.
    if (await this.unfinished()) return undefined;
    await stage();
    const parent = await this.parent();
    if (!(await this.onFiles(["diff-index", "--cached", "--quiet", parent, "--"], { accept: [1] })).status)
      return undefined;
    const tree = (await this.onFiles(["write-tree"])).text;
    const { text: commit } = await this.onFiles(["commit-tree", "--no-gpg-sign", "-p", parent, tree], {
      input: `${(await message(parent, tree, this.withOwnObjects)).trim()}\n`,
      env: await identity(this.git),
    });
    await this.git.run(["update-ref", "HEAD", commit], this.folder.refs);
    await this.range();
    return commit;
  }

  async otherWork(): Promise<string[]> {
    if (!this.folder.isComplete) return [];
    const unfinished = await this.unfinished();
    const others = await this.commits.besides((await this.commits.range()).tip);
    const nested = this.folder.nested.names().map((name) => `the worktree ${name}`);
    return [...(unfinished ? [`an unfinished ${unfinished}`] : []), ...others, ...nested];
  }

  async hasUserCommits(): Promise<boolean> {
    const current = await commitOf(this.git, this.ref);
    const { base, tip = base } = this.repository.records.read(this.worktree.name);
    return Boolean(current) && !(await isAncestor(this.git, current, tip));
  }

  delete(): Promise<void> {
    return this.folder.delete();
  }

  private get withOwnObjects(): Record<string, string> {
    return { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(this.folder.gitFolder, "objects")) };
  }

  private async ownRange(): Promise<Range> {
    if (this.folder.isComplete) return this.commits.range();
    const { base } = this.worktree;
    return { base, tip: (await commitOf(this.git, this.ref)) || base };
  }

  /** The branch stays where it is if the user has checked it out or committed to it. */
  private async fetchBranch(tip: string, current: string): Promise<void> {
    await this.folder.returnLargeFiles();
    await this.git.run([...FETCH, this.folder.gitFolder, tip], {
      env: { GIT_ALLOW_PROTOCOL: "file", GIT_NO_LAZY_FETCH: "1" },
      settings: { "protocol.version": "2" },
    });
    const worktrees = linesOf((await this.git.run(["worktree", "list", "--porcelain"])).text);
    if (worktrees.includes(`branch ${this.ref}`)) return;
    if ((await this.hasUserCommits()) && !(await isAncestor(this.git, current, tip))) return;
    await this.git.run(["update-ref", "--no-deref", this.ref, tip, current]);
    const { records } = this.repository;
    await records.write(this.worktree.name, { ...records.read(this.worktree.name), tip });
  }

  private async parent(): Promise<string> {
    return (await this.commits.head()) || (await this.commits.range()).tip;
  }

  private async unfinished(): Promise<string | undefined> {
    const hasConflicts = existsSync(this.worktree.path) && (await this.onFiles(["ls-files", "--unmerged"])).text;
    return unfinishedIn(this.folder.gitFolder) ?? (hasConflicts ? "merge" : undefined);
  }
}
