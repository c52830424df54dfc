// Follows one file from the agent's first unreviewed change, and so knows how it would be without such changes.
import { asUtf8, contentHash, inEncodingOf } from "#kernel/api";
import type { FileVersion } from "#kernel/contracts/changes";
import type { Entry } from "./change-log.ts";
import { type CommittedFile, SECOND_MS } from "./commits.ts";
import { whyOpaque } from "./hunks.ts";
import { linesOf } from "./merge.ts";
import { afterCommit, afterEdit } from "./reviewed-lines.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";
import type { Moment } from "./timeline.ts";
import { asOnDisk } from "./tracked-versions.ts";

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

function followCommit(store: Store, review: FileReview, { content, parent }: CommittedFile): FileReview {
  const { reviewed, current } = review;
  if (!isPending(review)) return review;
  if (!content || !current) return content || current ? review : settled(undefined);
  const size = contentOf(store, current)?.length ?? 0;
  const [committed, earlier] = [content, parent].map((blob) => blob && withContent(current, asOnDisk(blob, size)));
  const [old, now, known, knownEarlier = []] = [reviewed, current, committed, earlier].map(
    (version) => version && linesIn(store, version),
  );
  // A filter, such as that of LFS, makes the committed bytes differ from those on disk.
  if (!now || !known) return settled(current);
  const left = old ? withLines(store, current, afterCommit(old, now, known, knownEarlier)) : committed;
  return orSettled({ ...review, reviewed: left, isPartial: review.isPartial || !sameContent(left, reviewed) });
}

/** A commit's time has no milliseconds. Within its second, the content tells which came first. */
function cameBefore({ at, content }: CommittedFile, changedAt: number, before: FileVersion | undefined): boolean {
  return changedAt >= at + SECOND_MS || (changedAt >= at && before?.hash === (content && contentHash(content)));
}

/** `source` is the review of the file's old path, if its first moment is a move. */
export function replay(store: Store, moments: Moment[], commit?: CommittedFile, source?: FileReview): FileReview {
  let review: FileReview = source ? { ...source, entries: [], current: undefined } : settled(undefined);
  let unseen = commit;
  for (const { kind, before, after, movedFrom, entry, at } of moments) {
    if (unseen && cameBefore(unseen, at, before)) [review, unseen] = [followCommit(store, review, unseen), undefined];
    if (kind === "reviewed") {
      // What was kept of a moved file says nothing about its new path alone.
      if (source || !movedFrom) review = orSettled({ ...review, reviewed: before, current: after, isPartial: true });
      continue;
    }
    review = follow(store, review, before);
    if (kind === "settled") review = follow(store, review, after, false);
    else review = { ...review, current: after, entries: entry ? [...review.entries, entry] : review.entries };
  }
  return unseen ? followCommit(store, review, unseen) : review;
}
