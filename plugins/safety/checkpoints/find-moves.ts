// Pairs the files that some changes deleted with those that they created, however the move was made.
import { posix } from "node:path";
import { contentHash } from "#kernel/api";
import type { FileChange, FileVersion } from "#kernel/contracts/changes";
import type { MoveSides } from "#kernel/contracts/moves";
import { groupBy } from "./change-log.ts";
import { sameContent, type Store } from "./store.ts";

export const EMPTY = contentHash("");
/** As in git, half of the content must be the same. */
const MIN_SIMILARITY = 0.5;
/** Past this many pairs, only files of the same name are compared. */
const MAX_PAIRS = 2500;
const MAX_COMPARED_BYTES = 2 * 1024 ** 2;

export interface Move {
  from: string;
  to: string;
  /** The paths that the file had in between. */
  via: string[];
  /** What the file contained at `from`. */
  original: FileVersion;
  /** Another file was then made at `from`. */
  isRecreated?: boolean;
}

/** `of` is the same for changes that were made together. */
type Change = FileChange & { of?: number };

interface Side {
  path: string;
  version: FileVersion;
}

/** The files that are not paired yet, by path. */
class Pairing {
  readonly moves: Move[] = [];
  readonly deleted = new Map<string, Side>();
  readonly created = new Map<string, Side>();
  private readonly modified = new Map<string, [Side, Side]>();

  constructor(changes: Change[]) {
    for (const [path, own] of groupBy(changes, (change) => change.path)) {
      const [before, after] = [own[0]?.before, own.at(-1)?.after];
      if (before && !after) this.deleted.set(path, { path, version: before });
      if (after && !before) this.created.set(path, { path, version: after });
      if (before && after)
        this.modified.set(path, [
          { path, version: before },
          { path, version: after },
        ]);
    }
  }

  pair(from: string, to: string, via: string[] = []): void {
    const source = this.deleted.get(from);
    if (!source || !this.created.delete(to)) return;
    this.deleted.delete(from);
    this.moves.push({ from, to, via, original: source.version });
  }

  /** If the new file at `from` is like the old one, the move only made a backup, and a plain diff says more. */
  pairRecreated(store: Store, from: string, to: string, via: string[]): void {
    const [old, fresh] = this.modified.get(from) ?? [];
    if (!old || !fresh || !this.created.has(to)) return;
    if (sameContent(old.version, fresh.version)) return;
    if (similarity(linesIn(store, old), linesIn(store, fresh)) >= MIN_SIMILARITY) return;
    this.modified.delete(from);
    this.created.delete(to);
    this.moves.push({ from, to, via, original: old.version, isRecreated: true });
  }

  /** The deleted and the created files that have the same key. */
  groups(keyOf: (side: Side) => string | undefined): [Side[], Side[]][] {
    const created = groupBy([...this.created.values()], keyOf);
    return [...groupBy([...this.deleted.values()], keyOf)].flatMap(([key, deleted]) =>
      key === undefined ? [] : [[deleted, created.get(key) ?? []]],
    );
  }

  pairEqual(): void {
    const withName = ({ path, version }: Side): string => `${version.hash} ${posix.basename(path)}`;
    // All empty files are alike, so only their names can pair them.
    const byContent = ({ version }: Side): string | undefined => (version.hash === EMPTY ? undefined : version.hash);
    for (const keyOf of [withName, byContent])
      for (const [deleted, created] of this.groups(keyOf))
        for (const [index, { path }] of created.entries()) this.pair(deleted[index]?.path ?? "", path);
  }

  pairSimilar(store: Store): void {
    for (const keyOf of [({ path }: Side) => posix.basename(path), () => "any"])
      for (const [deleted, created] of this.groups(keyOf)) {
        if (!created.length || deleted.length * created.length > MAX_PAIRS) continue;
        const sources = deleted.map((side) => ({ from: side.path, lines: linesIn(store, side) }));
        const scored = created.flatMap((side) => {
          const fresh = linesIn(store, side);
          return sources.map(({ from, lines }) => ({ from, to: side.path, score: similarity(lines, fresh) }));
        });
        for (const { from, to, score } of scored.sort((a, b) => b.score - a.score))
          if (score >= MIN_SIMILARITY) this.pair(from, to);
      }
  }
}

/** How many bytes each distinct line takes. Empty for a file that cannot be compared. */
function linesIn(store: Store, { version }: Side): Map<string, number> {
  const lines = new Map<string, number>();
  const content = version.link ? undefined : store.get(version.hash);
  if (!content || content.length > MAX_COMPARED_BYTES) return lines;
  for (const line of content.toString("latin1").split(/\r?\n/)) lines.set(line, (lines.get(line) ?? 0) + line.length);
  return lines;
}

function similarity(old: Map<string, number>, fresh: Map<string, number>): number {
  let [shared, oldSize, freshSize] = [0, 0, 0];
  for (const bytes of fresh.values()) freshSize += bytes;
  for (const [line, bytes] of old) {
    oldSize += bytes;
    shared += Math.min(bytes, fresh.get(line) ?? 0);
  }
  return shared / Math.max(oldSize, freshSize, 1);
}

/** The earlier paths of each file that a step moved unchanged or said that it moved, however it was edited later. */
function trailsOf(changes: Change[]): Map<string, string[]> {
  const trails = new Map<string, string[]>();
  for (const step of groupBy(changes, ({ of }) => of).values()) {
    const pairing = new Pairing(step);
    for (const { path, movedFrom } of step) if (movedFrom) pairing.pair(movedFrom, path);
    pairing.pairEqual();
    for (const { from, to } of pairing.moves) {
      trails.set(to, [...(trails.get(from) ?? []), from]);
      trails.delete(from);
    }
  }
  return trails;
}

/** `changes` are oldest first. */
export function findMoves(store: Store, changes: Change[]): Move[] {
  const pairing = new Pairing(changes);
  if (!pairing.created.size || changes.every(({ after }) => after)) return [];
  for (const [to, [from = "", ...via]] of trailsOf(changes)) {
    pairing.pair(from, to, via);
    pairing.pairRecreated(store, from, to, via);
  }
  pairing.pairEqual();
  pairing.pairSimilar(store);
  return pairing.moves;
}

export function sidesByPath(moves: Move[]): Map<string, MoveSides> {
  return new Map(
    moves.flatMap(({ from, to, isRecreated }): [string, MoveSides][] => [
      [from, isRecreated ? { recreated: true } : { movedTo: to }],
      [to, { movedFrom: from }],
    ]),
  );
}
