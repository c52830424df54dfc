// The changes that wait for review: how each file differs, as the user sees it now, from its last reviewed state.
import { join } from "node:path";
import { contentHash } from "#kernel/api";
import type { ChangedFile, ReviewState } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import type { Thread } from "#kernel/contracts/threads";
import { ChangeLog, type Entry, groupBy } from "./change-log.ts";
import { Commits, SECOND_MS } from "./commits.ts";
import { isMissingFromEditor } from "./editor-changes.ts";
import { checkedOut, contentOf, type FileReview, follow, isPending, replay, type Version } from "./file-review.ts";
import { diffOf, NO_DIFF, PENDING } from "./hunks.ts";
import { isUnder, movesAmong } from "./selection.ts";
import { contentAt, entryIfPossible, sameContent, type Store, versionOf } from "./store.ts";
import { type Moment, timelinesOf } from "./timeline.ts";

/** For a moved file, `reviewed` belongs at the old path, and `entries` are those of both. */
export interface PendingFile extends FileReview {
  path: string;
  movedFrom?: string;
}

export const sidesOf = ({ path, movedFrom }: PendingFile): string[] => (movedFrom ? [path, movedFrom] : [path]);

/** In the form of `Changes.files`, which lists both sides of a move. */
export function asChangedFiles(store: Store, file: PendingFile): ChangedFile[] {
  const { path, movedFrom, reviewed, current, entries } = file;
  const [old, after] = [contentOf(store, reviewed), contentOf(store, current)];
  const shared = { kept: false, doubt: entries.find(({ doubt }) => doubt)?.doubt };
  const diff = reviewed && !old ? { ...NO_DIFF, opaque: "expired" as const } : undefined;
  const shown = diff ?? (movedFrom && sameContent(reviewed, current) ? NO_DIFF : diffOf(old, after, PENDING));
  if (!movedFrom) {
    const status = !reviewed ? "created" : current ? "modified" : "deleted";
    return [{ path, status, before: old, after, ...shown, ...shared }];
  }
  return [
    { path: movedFrom, movedTo: path, status: "deleted", before: old, after: undefined, ...NO_DIFF, ...shared },
    { path, movedFrom, status: "created", before: undefined, beforeMove: old, after, ...shown, ...shared },
  ];
}

export class Pending {
  private lastCommits?: Commits;
  /** Only the last step, to the present text, has to be repeated as the user types. */
  private readonly replayed = new WeakMap<Thread, Map<string, { key: string; review: FileReview }>>();

  constructor(
    private readonly store: Store,
    private readonly files: Files,
  ) {}

  /** `wanted` is a file or folder. One side of a move selects the move. */
  async of(thread: Thread, wanted?: string, changeLog = new ChangeLog(thread)): Promise<PendingFile[]> {
    const { store } = this;
    if (this.isElsewhere(thread)) return [];
    const timelines = timelinesOf(thread, changeLog);
    const unkept = changeLog.entries.filter(({ path, kept, undone }) => !kept && !undone && timelines.has(path));
    const moves = movesAmong(store, unkept).filter(
      ({ from, to, isRecreated }) => !isRecreated && (isUnder(from, wanted) || isUnder(to, wanted)),
    );
    const sides = new Set(moves.flatMap(({ from, to }) => [from, to]));
    const chosen = new Map([...timelines].filter(([path]) => isUnder(path, wanted) || sides.has(path)));
    if (!chosen.size) return [];
    const commits = await this.commitsOf(changeLog);
    const found = await this.asTheyAreNow(await this.replayAll(thread, chosen, commits), commits);
    for (const { from, to } of moves) {
      const [source, target] = [found.get(from), found.get(to)];
      if (!source || source.current || !target || target.reviewed) continue;
      const moved = follow(store, replay(store, chosen.get(to) ?? [], [], source), target.current);
      found.delete(from);
      found.set(to, {
        ...moved,
        path: to,
        movedFrom: from,
        entries: [...source.entries, ...target.entries].sort((one, other) => one.of - other.of),
      });
    }
    return [...found.values()];
  }

  /** What has become of each file's changes in a turn, or in the whole thread. Undone ones are left out. */
  async states(thread: Thread, turn: number | "all"): Promise<Record<string, ReviewState>> {
    const changeLog = new ChangeLog(thread);
    const live = changeLog.entries.filter(
      (entry) => entry.step && !entry.undone && !entry.disowned && (turn === "all" || entry.turn === turn),
    );
    if (!live.length || this.isElsewhere(thread)) return {};
    const waiting = new Map<string, number>();
    for (const file of await this.of(thread, undefined, changeLog))
      for (const side of sidesOf(file)) waiting.set(side, file.entries[0]?.of ?? 0);
    const commits = await this.commitsOf(changeLog);
    const keptUpTo = new Map<string, number>();
    for (const event of thread.events)
      if (event.type === "changes-kept")
        for (const { path } of event.reviewed?.files ?? []) keptUpTo.set(path, event.seq);
    const stateOf = async (path: string, own: Entry[]): Promise<ReviewState> => {
      const last = own.at(-1);
      const present = await this.present(path, last);
      const isPresent = sameContent(present, last?.after);
      if (!isPresent && sameContent(present, own[0]?.before)) return "reverted";
      if ((last?.of ?? 0) >= (waiting.get(path) ?? Infinity) && own.some(({ kept }) => !kept)) return "pending";
      const isKept = own.some(({ kept, of }) => kept || of < (keptUpTo.get(path) ?? 0));
      // A change that left the list without being kept may have been committed in the second that it was made.
      const committedAt = (commits.byPath.get(path)?.at(-1)?.at ?? 0) + (isKept ? 0 : SECOND_MS);
      if (committedAt > (last?.startedAt ?? 0)) return "committed";
      // A change that only took an earlier one back is there, and leaves nothing to review.
      return isKept || (isPresent && turn !== "all") ? "kept" : "reverted";
    };
    const states: [string, ReviewState][] = [];
    for (const [path, own] of groupBy(live, (entry) => entry.path)) states.push([path, await stateOf(path, own)]);
    return Object.fromEntries(states);
  }

  /** A chat can show a task's thread, whose changes are in the task's own checkout. */
  private isElsewhere({ header }: Thread): boolean {
    return header.workspace !== this.store.root;
  }

  private async commitsOf({ entries: [first] }: ChangeLog): Promise<Commits> {
    return (this.lastCommits = await Commits.read(this.store, first?.startedAt ?? 0, this.lastCommits));
  }

  private async replayAll(
    thread: Thread,
    timelines: Map<string, Moment[]>,
    commits: Commits,
  ): Promise<Map<string, FileReview>> {
    const cache = this.replayed.get(thread) ?? new Map<string, { key: string; review: FileReview }>();
    this.replayed.set(thread, cache);
    const files = [...timelines].map(([path, moments]) => {
      const key = JSON.stringify([commits.byPath.get(path), moments.map(({ seq, kind }) => seq + kind)]);
      const known = cache.get(path);
      return { path, moments, key, review: known?.key === key ? known.review : undefined };
    });
    const committed = await commits.filesAt(files.flatMap(({ path, review }) => (review ? [] : path)));
    return new Map(
      files.map(({ path, moments, key, review: known }) => {
        const review = known ?? replay(this.store, moments, committed.get(path) ?? []);
        cache.set(path, { key, review });
        return [path, review];
      }),
    );
  }

  private async asTheyAreNow(reviews: Map<string, FileReview>, commits: Commits): Promise<Map<string, PendingFile>> {
    const { store } = this;
    // The agent may have moved what the user typed in a file that it had created.
    const strayTyping = [...reviews.values()].flatMap((review) => (isPending(review) ? [] : review.typed));
    const [found, edited] = [new Map<string, PendingFile>(), [] as string[]];
    for (const [path, review] of [...reviews].filter(([, each]) => isPending(each))) {
      const now = follow(store, review, await this.present(path, review.entries.at(-1)));
      if (!isPending(now)) continue;
      found.set(path, { ...now, path, typed: now.reviewed ? now.typed : now.typed.concat(strayTyping) });
      if (!sameContent(now.current, review.current)) edited.push(path);
    }
    // Git has replaced the agent's version, for example with that of another branch.
    const atHead = await commits.headVersions(edited);
    for (const path of edited) {
      const [blob, current] = [atHead.get(path), found.get(path)?.current];
      if (blob && sameContent(checkedOut(store, blob, current), current)) found.delete(path);
    }
    return found;
  }

  /** With the unsaved text of an editor, unless that editor has not loaded what a command or another process wrote. */
  private async present(path: string, last: Entry | undefined): Promise<Version | undefined> {
    const absolute = join(this.store.root, path);
    const stats = entryIfPossible(absolute);
    const versionWith = (content: Buffer | undefined): Version | undefined =>
      stats && content && { ...versionOf(contentHash(content), stats), content };
    if (!stats?.isFile()) return versionWith(contentAt(absolute, stats));
    const seen = versionWith(await this.files.read(absolute));
    if (!last?.onDiskOnly || !seen?.content || sameContent(seen, last.after)) return seen;
    const onDisk = versionWith(contentAt(absolute, stats));
    if (sameContent(seen, onDisk)) return seen;
    return isMissingFromEditor(this.store, last, { hash: this.store.put(seen.content) }) ? onDisk : seen;
  }
}
