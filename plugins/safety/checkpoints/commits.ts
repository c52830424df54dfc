// Finds the commits, by anyone, that changed files after the agent did.
import { GIT } from "#kernel/contracts/git";
import type { Store } from "./store.ts";
import { blobsIn, withCrlf } from "./tracked-versions.ts";

const MAX_COMMITS = 500;
const MAX_COMMITS_OF_FILE = 20;
const START = "\u0001";
export const SECOND_MS = 1000;

export interface Commit {
  id: string;
  /** The start of the second in which it was made. */
  at: number;
}

export interface CommittedFile extends Commit {
  content?: Buffer;
  /** The file before that commit. */
  parent?: Buffer;
}

/** What is known for as long as HEAD stays where it is. */
export class Commits {
  private readonly atHead = new Map<string, Buffer | undefined>();

  private constructor(
    private readonly store: Store,
    private readonly head: string | undefined,
    private readonly since: number,
    /** The last commits that changed each path, oldest first. */
    readonly byPath: Map<string, Commit[]>,
  ) {}

  /** Those of the present branch that were made since a time. There are none where git or a repository is missing. */
  static async read(store: Store, since: number, last?: Commits): Promise<Commits> {
    const git = await store.workspace.get(GIT);
    const head = (await git.run(["rev-parse", "--verify", "HEAD"]).catch(() => undefined))?.text;
    if (last && last.head === head && last.since === since) return last;
    const byPath = new Map<string, Commit[]>();
    if (!head) return new Commits(store, head, since, byPath);
    const range = [`--max-count=${MAX_COMMITS}`, `--max-age=${Math.floor(since / SECOND_MS)}`];
    const listing = [`--format=${START}%H %ct`, "--name-only", "--no-renames", "--relative", "-z", "--date-order"];
    const { fields } = await git.read(["log", "--no-show-signature", ...listing, ...range, head, "--"]);
    let commit: Commit | undefined;
    for (const field of fields.map((each) => each.replace(/^\n/, ""))) {
      const later = byPath.get(field) ?? [];
      if (field.startsWith(START)) {
        const [id = "", time] = field.slice(1).split(" ");
        commit = { id, at: Number(time) * SECOND_MS };
      } else if (commit && later.length < MAX_COMMITS_OF_FILE) byPath.set(field, [commit, ...later]);
    }
    return new Commits(store, head, since, byPath);
  }

  /** The commits of each path, with their contents. */
  async filesAt(paths: string[]): Promise<Map<string, CommittedFile[]>> {
    const commitsOf = (path: string): Commit[] => (path.includes("\n") ? [] : (this.byPath.get(path) ?? []));
    const names = paths.flatMap((path) => commitsOf(path).flatMap(({ id }) => [`${id}:./${path}`, `${id}^:./${path}`]));
    const blobs = await this.blobs(names);
    const withContents = (commit: Commit): CommittedFile => ({
      ...commit,
      content: blobs.next().value,
      parent: blobs.next().value,
    });
    return new Map(paths.map((path) => [path, commitsOf(path).map(withContents)]));
  }

  /** Has at least these paths. */
  async headVersions(paths: string[]): Promise<ReadonlyMap<string, Buffer | undefined>> {
    const missing = this.head ? paths.filter((path) => !this.atHead.has(path) && !path.includes("\n")) : [];
    const blobs = await this.blobs(missing.map((path) => `${this.head}:./${path}`));
    for (const path of missing) this.atHead.set(path, blobs.next().value);
    return this.atHead;
  }

  private async blobs(names: string[]): Promise<ReturnType<typeof blobsIn>> {
    if (!names.length) return blobsIn(Buffer.alloc(0));
    const git = await this.store.workspace.get(GIT);
    return blobsIn((await git.read(["cat-file", "--batch"], { input: `${names.join("\n")}\n` })).bytes);
  }
}

/** Git may store LF for a file that is checked out with CRLF. */
export function withEndingsOf(onDisk: Buffer | undefined, blob: Buffer): Buffer {
  const isCrlf = onDisk?.includes("\r\n") && !/(?<!\r)\n/.test(onDisk.toString("latin1"));
  return isCrlf && !blob.includes(0) ? withCrlf(blob) : blob;
}
