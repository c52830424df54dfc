// Follows one file from the agent's first unreviewed change, and so knows how it would be without such changes.
import { asUtf8, contentHash, inEncodingOf } from "#kernel/api";
import type { FileVersion } from "#kernel/contracts/changes";
import type { Entry } from "./change-log.ts";
import { type CommittedFile, SECOND_MS, withEndingsOf } from "./commits.ts";
import { whyOpaque } from "./hunks.ts";
import { editsBetween, linesOf } from "./merge.ts";
import { afterCommit, afterEdit } from "./reviewed-lines.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";
import type { Moment } from "./timeline.ts";

const LFS_POINTER = "version https://git-lfs";

/** It has its `content` if it may not be in the store. */
export type Version = FileVersion & { content?: Buffer };

export interface FileReview {
  /** The file without the changes that wait for review. */
  reviewed?: Version;
  current?: Version;
  /** The changes since the two were last the same. */
  entries: Entry[];
  /** Some of those changes have been kept or committed. */
  isPartial?: boolean;
  /** The lines that the user typed inside pending changes. For a file that is not text, its hashes. */
  typed: string[];
}

export const isPending = ({ reviewed, current }: FileReview): boolean => !sameVersion(reviewed, current);

export function contentOf(store: Store, version: Version | undefined): Buffer | undefined {
  return version && (version.content ?? store.get(version.hash));
}

export function withContent(like: Version | undefined, content: Buffer): Version {
  return { mode: like?.mode, hash: contentHash(content), content };
}

/** For the log, and for writing the file. */
export function stored(store: Store, version: Version | undefined): FileVersion | undefined {
  if (!version) return undefined;
  const { content, ...rest } = version;
  if (content) store.put(content);
  return rest;
}

const settled = (version: Version | undefined): FileReview => ({
  reviewed: version,
  current: version,
  entries: [],
  typed: [],
});
const orSettled = (review: FileReview): FileReview => (isPending(review) ? review : settled(review.current));

/** Undefined unless it is text that can be compared. */
function linesIn(store: Store, version: Version): string[] | undefined {
  const content = version.link ? undefined : contentOf(store, version);
  const text = content && asUtf8(content);
  return text && !whyOpaque([text]) ? linesOf(text) : undefined;
}

function withLines(store: Store, like: Version, lines: string[]): Version {
  const text = Buffer.from(lines.join(""), "latin1");
  return withContent(like, inEncodingOf(contentOf(store, like) ?? text, text));
}

/** The file became `next`, and not through the agent. `byHand` is false where that is known to be no typing. */
export function follow(store: Store, review: FileReview, next: Version | undefined, byHand = true): FileReview {
  const { current, entries, typed } = review;
  if (sameVersion(current, next)) return orSettled({ ...review, current: next });
  if (!isPending(review) || !current || !next) return settled(next);
  const reviewed = review.reviewed && {
    ...review.reviewed,
    mode: (current.mode === next.mode ? review.reviewed : next).mode,
  };
  const moved = (to: Version | undefined, absorbed: string[] = []): FileReview => {
    const isTyping = byHand && !entries.some(({ after }) => sameContent(after, next));
    return orSettled({ ...review, reviewed: to, current: next, typed: isTyping ? typed.concat(absorbed) : typed });
  };
  if (sameContent(current, next) || sameContent(reviewed, next)) return moved(reviewed);
  const [old, now, fresh] = [reviewed ? linesIn(store, reviewed) : [], linesIn(store, current), linesIn(store, next)];
  if (!old || !now || !fresh) return moved(reviewed, [next.hash]);
  if (!reviewed) {
    const written = new Set(now);
    return moved(
      undefined,
      fresh.filter((line) => !written.has(line)),
    );
  }
  const result = afterEdit(old, now, fresh);
  return moved(withLines(store, reviewed, result.reviewed), result.absorbed);
}

/** A blob as it would be in the place of a file. */
export function checkedOut(store: Store, blob: Buffer, like: Version | undefined): Version {
  return { ...withContent(like, withEndingsOf(contentOf(store, like), blob)), link: like?.link };
}

function followCommit(store: Store, review: FileReview, { content, parent }: CommittedFile): FileReview {
  const { reviewed, current } = review;
  if (!isPending(review)) return review;
  if (!content || !current) return content || current ? review : settled(undefined);
  const [committed, earlier] = [content, parent].map((blob) => blob && checkedOut(store, blob, current));
  if (sameContent(committed, current) || content.toString("latin1", 0, LFS_POINTER.length) === LFS_POINTER)
    return settled(current);
  const [old, now, known, knownEarlier = []] = [reviewed, current, committed, earlier].map(
    (version) => version && linesIn(store, version),
  );
  if (!now || !known) return review;
  const left = old ? withLines(store, current, afterCommit(old, now, known, knownEarlier)) : committed;
  return orSettled({ ...review, reviewed: left, isPartial: review.isPartial || !sameContent(left, reviewed) });
}

/** A commit's time has no milliseconds. Within its second, it came after a change if it adds or removes the same line. */
function cameAfter(
  store: Store,
  { at, content, parent }: CommittedFile,
  { at: changedAt, before, after }: Moment,
): boolean {
  if (changedAt < at || changedAt >= at + SECOND_MS) return changedAt < at;
  const [committed, earlier] = [content, parent].map((blob) => blob && checkedOut(store, blob, after ?? before));
  const changedLines = (...sides: (Version | undefined)[]): string[] => {
    const [old = [], fresh = []] = sides.map((version) => version && (linesIn(store, version) ?? [version.hash]));
    return editsBetween(old, fresh).flatMap(({ start, end, lines }) => [
      ...old.slice(start, end).map((line) => `-${line}`),
      ...lines.map((line) => `+${line}`),
    ]);
  };
  const inCommit = new Set(changedLines(earlier, committed));
  return changedLines(before, after).some((line) => inCommit.has(line));
}

/** What the agent makes of a line that the user typed is still the user's work. */
function typedAfter(store: Store, { typed }: FileReview, { before, after }: Moment): string[] {
  if (!typed.length || !before || !after) return typed;
  const [own, old, fresh] = [new Set(typed), linesIn(store, before) ?? [], linesIn(store, after) ?? []];
  const rewritten = editsBetween(old, fresh).filter(({ start, end }) =>
    old.slice(start, end).some((line) => own.has(line)),
  );
  return typed.concat(rewritten.flatMap(({ lines }) => lines));
}

/** `commits` are oldest first. `source` is the review of the file's old path, if its first moment is a move. */
export function replay(store: Store, moments: Moment[], commits: CommittedFile[], source?: FileReview): FileReview {
  let review: FileReview = source ? { ...source, entries: [], current: undefined } : settled(undefined);
  const unseen = commits.flatMap((commit) => {
    const place = moments.findLastIndex((moment) => cameAfter(store, commit, moment));
    return place < 0 ? [] : { commit, place };
  });
  for (const [index, moment] of moments.entries()) {
    const { kind, before, after, movedFrom, entry } = moment;
    for (; unseen[0] && unseen[0].place < index; unseen.shift()) review = followCommit(store, review, unseen[0].commit);
    if (kind === "reviewed") {
      // What was kept of a moved file says nothing about its new path alone.
      if (source || !movedFrom) review = orSettled({ ...review, reviewed: before, current: after, isPartial: true });
      continue;
    }
    review = follow(store, review, before);
    const entries = entry ? [...review.entries, entry] : review.entries;
    if (kind === "settled") review = follow(store, review, after, false);
    else review = { ...review, current: after, entries, typed: typedAfter(store, review, moment) };
  }
  return unseen.reduce((reached, { commit }) => followCommit(store, reached, commit), review);
}
