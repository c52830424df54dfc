// Finds the commits, by anyone, that changed files after the agent did.
import { GIT } from "#kernel/contracts/git";
import type { Store } from "./store.ts";
import { blobsIn } from "./tracked-versions.ts";

const MAX_COMMITS = 500;
const START = "\u0001";

export const SECOND_MS = 1000;

/** The last of the commits that changed a file. */
export interface Commit {
  id: string;
  firstId: string;
  /** The start of the second in which it was made. */
  at: number;
}

export interface CommittedFile extends Commit {
  content?: Buffer;
  /** The file before the first of those commits. */
  parent?: Buffer;
}

export class Commits {
  private last?: { key: string; found: Map<string, Commit> };

  constructor(private readonly store: Store) {}

  /** The last commit that changed each path, of those made since a time. Empty where git or a repository is missing. */
  since(time: number): Promise<Map<string, Commit>> {
    return this.read(Math.floor(time / SECOND_MS)).catch(() => new Map());
  }

  /** What each of these commits has at its path. */
  async contents(wanted: [string, Commit][]): Promise<Map<string, CommittedFile>> {
    if (!wanted.length) return new Map();
    const input = wanted.map(([path, { id, firstId }]) => `${id}:./${path}\n${firstId}^:./${path}\n`).join("");
    const git = await this.store.workspace.get(GIT);
    const blobs = blobsIn((await git.read(["cat-file", "--batch"], { input })).bytes);
    return new Map(
      wanted.map(([path, commit]) => [path, { ...commit, content: blobs.next().value, parent: blobs.next().value }]),
    );
  }

  private async read(seconds: number): Promise<Map<string, Commit>> {
    const git = await this.store.workspace.get(GIT);
    const key = `${seconds} ${(await git.run(["rev-parse", "--verify", "HEAD"])).text}`;
    if (this.last?.key === key) return this.last.found;
    const listing = ["--name-only", "--no-renames", "--relative", "-z", "--no-show-signature"];
    const range = [`--max-count=${MAX_COMMITS}`, `--max-age=${seconds}`, "HEAD", "--"];
    const { fields } = await git.read(["log", `--format=${START}%H %ct`, ...listing, ...range]);
    const found = new Map<string, Commit>();
    let commit: Commit | undefined;
    for (const field of fields.map((each) => each.replace(/^\n/, ""))) {
      if (field.startsWith(START)) {
        const [id = "", time] = field.slice(1).split(" ");
        commit = { id, firstId: id, at: Number(time) * SECOND_MS };
      } else if (commit && !field.includes("\n"))
        found.set(field, { ...commit, ...found.get(field), firstId: commit.id });
    }
    this.last = { key, found };
    return found;
  }
}
