// Finds the agent's commits in an isolated clone, whatever it did to the branches there.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "#kernel/api";
import type { Git } from "#kernel/contracts/git";
import type { Worktree } from "#kernel/contracts/worktrees";
import type { Range } from "./checkout.ts";
import type { CloneFolder } from "./clone-folder.ts";
import { commitOf, linesOf, unfinishedIn } from "./queries.ts";

export class CloneCommits {
  constructor(
    private readonly git: Git,
    private readonly folder: CloneFolder,
    private readonly worktree: Worktree,
  ) {}

  /** Empty on a branch that has no commit. */
  head(): Promise<string> {
    return commitOf(this.git, "HEAD", this.folder.refs);
  }

  /** Ends at the first of these that the agent made: HEAD, its own branch, its newest branch, a commit that it left. */
  async range(): Promise<Range> {
    const [head, refs] = await Promise.all([this.head(), this.refs()]);
    // In the middle of a rebase, HEAD has only some of the commits.
    const current = unfinishedIn(this.folder.gitFolder) === "rebase" ? [] : [head];
    const own = refs.get(`refs/heads/${this.worktree.branch}`) ?? "";
    const candidates = [...current, own, ...refs.values(), ...this.abandoned()].filter(Boolean);
    const given = new Set(this.folder.startCommits());
    const parents = candidates.every((commit) => given.has(commit))
      ? new Map<string, string>()
      : await this.newCommits(candidates);
    const tip = candidates.find((commit) => parents.has(commit));
    if (!tip) return { base: this.worktree.base, tip: this.worktree.base };
    let base: string | undefined = tip;
    while (base && parents.has(base)) base = parents.get(base);
    return { base: base ?? this.worktree.base, tip };
  }

  /** Describes the stash, and the branches and tags with commits that are neither in `tip` nor on a remote. */
  async besides(tip: string): Promise<string[]> {
    const refs = await this.refs();
    const left = await this.newCommits([...refs.values()], ["--remotes", tip]);
    const names = [...refs].filter(([, commit]) => left.has(commit)).map(([name]) => name);
    return [
      ...((await commitOf(this.git, "refs/stash", this.folder.refs)) ? ["stashed changes"] : []),
      ...names.map((name) => name.replace("refs/heads/", "the branch ").replace("refs/tags/", "the tag ")),
    ];
  }

  /** The commit of each branch and tag, newest first. */
  private async refs(): Promise<Map<string, string>> {
    const format = "--format=%(refname) %(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)";
    const query = ["for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/tags"];
    return pairsOf((await this.git.run(query, this.folder.refs)).text);
  }

  /** The commits that HEAD was switched away from, newest first. */
  private abandoned(): string[] {
    const log = ifPresent(() => readFileSync(join(this.folder.gitFolder, "logs", "HEAD"), "utf8")) ?? "";
    return [...log.matchAll(/^(\w+) .*\tcheckout: /gm)].map(([, commit = ""]) => commit).reverse();
  }

  /** The first parent of each commit behind `tips` that the clone was not given, and that `not` does not reach. */
  private async newCommits(tips: string[], not: string[] = []): Promise<Map<string, string>> {
    const input = [...tips, ...this.folder.startCommits().map((commit) => `^${commit}`), ""].join("\n");
    const query = ["rev-list", "--parents", "--ignore-missing", "--stdin", "--not", ...not, "--"];
    return pairsOf((await this.git.run(query, { ...this.folder.refs, input })).text);
  }
}

const pairsOf = (text: string): Map<string, string> =>
  new Map(linesOf(text).map((line) => line.split(" ", 2) as [string, string]));
