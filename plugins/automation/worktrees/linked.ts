import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ifPresent } from "#kernel/api";
import type { Git, GitOptions, GitOutput } from "#kernel/contracts/git";
import type { UncommittedFiles, Worktree } from "#kernel/contracts/worktrees";
import type { Checkout, MessageFor, Range, Snapshot } from "./checkout.ts";
import { STATUS } from "./nested.ts";
import { commitOf, countAhead, identity } from "./queries.ts";

/** A git worktree, which shares refs, stash and configuration with the user's repository. */
export class LinkedWorktree implements Checkout {
  constructor(
    private readonly git: Git,
    private readonly worktree: Worktree,
  ) {}

  isOrphaned(): boolean {
    const { path } = this.worktree;
    const link = ifPresent(() => readFileSync(join(path, ".git"), "utf8").replace("gitdir:", "").trim());
    return existsSync(path) && !(link && existsSync(resolve(path, link)));
  }

  onFiles(args: string[], options?: GitOptions): Promise<GitOutput> {
    return this.git.run(args, { ...options, cwd: this.worktree.path });
  }

  async uncommitted(): Promise<UncommittedFiles> {
    // The repository's filters made these files, and without them each would look changed.
    const { fields } = await this.onFiles(STATUS, { env: { GIT_OPTIONAL_LOCKS: "0" } });
    const pathsOf = (lines: string[]): string[] => lines.map((line) => line.slice(3));
    return { all: pathsOf(fields), untracked: pathsOf(fields.filter((line) => line.startsWith("??"))) };
  }

  async ahead(): Promise<number> {
    return countAhead(this.git, await this.tip());
  }

  async range(): Promise<Range> {
    const [{ base }, tip] = [this.worktree, await this.tip()];
    // After a rebase it no longer starts from its base.
    return { base: (await this.git.run(["merge-base", base, tip], { accept: [1, 128] })).text || base, tip };
  }

  async snapshot(): Promise<Snapshot> {
    const { path } = this.worktree;
    const range = await this.range();
    const index = existsSync(path) ? (await this.onFiles(["rev-parse", "--git-path", "index"])).text : "";
    return { range, parent: range.tip, index: resolve(path, index) };
  }

  async commit(message: MessageFor, stage: () => Promise<void>): Promise<string | undefined> {
    await stage();
    if (!(await this.onFiles(["diff-index", "--cached", "--quiet", "HEAD"], { accept: [1] })).status) return undefined;
    const env = await identity(this.git, { cwd: this.worktree.path });
    const input = await message(await this.tip(), (await this.onFiles(["write-tree"])).text);
    await this.onFiles(["commit", "--quiet", "--no-gpg-sign", "--file=-"], { input, env });
    return this.tip();
  }

  async otherWork(): Promise<string[]> {
    return [];
  }

  async hasUserCommits(): Promise<boolean> {
    return false;
  }

  async delete(): Promise<void> {
    const { path } = this.worktree;
    // Without --force, git refuses any worktree that has a submodule. If the folder is gone, git may have forgotten it too.
    await this.git.run(["worktree", "remove", "--force", path], { accept: existsSync(path) ? [] : [128] });
  }

  private async tip(): Promise<string> {
    const { path, branch, base } = this.worktree;
    const [name, cwd] = existsSync(path) ? ["HEAD", path] : [`refs/heads/${branch}`, undefined];
    return (await commitOf(this.git, name, { cwd })) || base;
  }
}
