import type { Effect, EffectRecord, FileDelete, FileEffectRecord, FileWrite } from "./tools.ts";

/** A list of changed files has both sides of a move. The new path carries the diff, which starts from the old content. */
export interface MoveSides {
  /** On the new path: the old one. */
  movedFrom?: string;
  /** On the old path: the new one. */
  movedTo?: string;
  /** On the old path, in place of `movedTo`, if a new file was made there. Its diff starts from nothing. */
  recreated?: boolean;
}

/** The files to show: a move appears once, under its new path. */
export function withMovesOnce<File extends MoveSides>(files: File[]): File[] {
  return files.filter(({ movedTo }) => movedTo === undefined);
}

export function pathLabel({ path, movedFrom }: MoveSides & { path: string }): string {
  return movedFrom === undefined ? path : `${movedFrom} → ${path}`;
}

export interface DeclaredMove {
  from: FileDelete;
  to: FileWrite;
}

/** A call's moves, by each of their two effects. One that replaces a file is left out, so that its diff shows what is lost. */
export function declaredMoves(effects: Effect[]): Map<Effect, DeclaredMove> {
  const deletions = new Map(effects.flatMap((each) => (each.kind === "file.delete" ? [[each.path, each]] : [])));
  const moves = new Map<Effect, DeclaredMove>();
  for (const to of effects) {
    if (to.kind !== "file.write" || to.before) continue;
    const from = deletions.get(to.movedFrom ?? "");
    if (from && !moves.has(from)) moves.set(from, { from, to }).set(to, { from, to });
  }
  return moves;
}

/** The file changes of a call to show. A move appears once. */
export function shownChanges(effects: EffectRecord[]): FileEffectRecord[] {
  return withMovesOnce(effects.filter((effect) => "diff" in effect));
}
