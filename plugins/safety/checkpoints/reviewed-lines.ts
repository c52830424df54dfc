// The agent's pending changes are the difference between a file's reviewed lines and its current ones. These functions
// move the reviewed lines along when something else happens to the file.
import { editsBetween, inOrder, type LineEdit } from "./merge.ts";

/** Two diffs can put the same change a few lines apart, so edits this close are judged together. */
const NEARBY_LINES = 8;

/** A range of the current lines, with the edits that lead from them to the reviewed lines and to another text. */
interface Region {
  start: number;
  end: number;
  pending: LineEdit[];
  others: LineEdit[];
}

const overlaps = (one: LineEdit, other: LineEdit): boolean => one.start < other.end && other.start < one.end;
const encloses = (outer: LineEdit, inner: LineEdit): boolean =>
  overlaps(outer, inner) &&
  outer.start <= inner.start &&
  inner.end <= outer.end &&
  outer.end - outer.start > inner.end - inner.start;
const touches = (one: LineEdit, other: LineEdit): boolean => one.start <= other.end && other.start <= one.end;

function distance(from: string[], to: string[]): number {
  return editsBetween(from, to).reduce((sum, { start, end, lines }) => sum + end - start + lines.length, 0);
}

/** An edit of two neighbouring lines may concern a pending line and a reviewed one. */
function lineByLine(edit: LineEdit): LineEdit[] {
  if (edit.lines.length !== edit.end - edit.start) return [edit];
  return edit.lines.map((line, index) => ({ start: edit.start + index, end: edit.start + index + 1, lines: [line] }));
}

function regionsOf(reviewed: string[], current: string[], other: string[]): Region[] {
  const pending = new Set(editsBetween(current, reviewed));
  const regions: Region[] = [];
  for (const edit of [...pending, ...editsBetween(current, other).flatMap(lineByLine)].sort(inOrder)) {
    let region = regions.at(-1);
    if (!region || edit.start - region.end > NEARBY_LINES)
      regions.push((region = { start: edit.start, end: edit.end, pending: [], others: [] }));
    region.end = Math.max(region.end, edit.end);
    (pending.has(edit) ? region.pending : region.others).push(edit);
  }
  return regions;
}

function edited(lines: string[], { start, end }: Pick<Region, "start" | "end">, edits: LineEdit[]): string[] {
  const sorted = edits.toSorted(inOrder);
  return sorted
    .flatMap((edit, index) => [lines.slice(sorted[index - 1]?.end ?? start, edit.start), edit.lines])
    .concat([lines.slice(sorted.at(-1)?.end ?? start, end)])
    .flat();
}

function byRegion(current: string[], regions: Region[], linesFor: (region: Region) => string[]): string[] {
  const edits = regions.map((region) => ({ start: region.start, end: region.end, lines: linesFor(region) }));
  return edited(current, { start: 0, end: current.length }, edits);
}

/**
 * The user has changed `current` to `next`. Their edits need no review, so the reviewed lines get them too. An edit
 * inside a pending change becomes part of that change, and its lines are `absorbed`.
 */
export function afterEdit(
  reviewed: string[],
  current: string[],
  next: string[],
): { reviewed: string[]; absorbed: string[] } {
  const absorbed: LineEdit[][] = [];
  const lines = byRegion(current, regionsOf(reviewed, current, next), (region) => {
    const { pending, others } = region;
    const [unchanged, now] = [edited(current, region, pending), edited(current, region, others)];
    if (!pending.length) return now;
    // A block that the user cut out takes its pending changes with it.
    const cuts = others.filter(({ lines: added }) => !added.length);
    const waiting = pending.filter((own) => !cuts.some((cut) => encloses(cut, own)));
    const apart = new Set(others.filter((edit) => !waiting.some((own) => overlaps(own, edit))));
    const merged = edited(current, region, [...waiting, ...apart]);
    // Putting removed lines back, as Ctrl+Z does, looks like a new edit beside the change. It leaves less to review.
    const takesBack = distance(unchanged, now) < distance(merged, now);
    const isMerged = !takesBack && merged.slice(0, -1).every((line) => line.endsWith("\n"));
    absorbed.push(isMerged ? others.filter((edit) => !apart.has(edit)) : others);
    return isMerged ? merged : unchanged;
  });
  return { reviewed: lines, absorbed: absorbed.flat().flatMap((edit) => edit.lines) };
}

/** What was committed needs no more review. Where the commits left their `parent` as it was, nothing changes. */
export function afterCommit(reviewed: string[], current: string[], committed: string[], parent: string[]): string[] {
  const keyOf = ({ start, end, lines }: LineEdit): string => `${start} ${end} ${lines.join("")}`;
  const asInParent = new Set(editsBetween(current, parent).flatMap(lineByLine).map(keyOf));
  return byRegion(current, regionsOf(reviewed, current, committed), (region) => {
    const { pending, others } = region;
    const unchanged = edited(current, region, pending);
    if (!distance(unchanged, edited(current, region, others))) return unchanged;
    const uncommitted = others.filter((edit) => pending.some((own) => touches(own, edit)));
    // Such a line may have had uncommitted text before the agent came, which undo must bring back.
    const waiting = pending.filter((own) => {
      const near = uncommitted.filter((edit) => touches(own, edit));
      return near.length > 0 && near.every((edit) => asInParent.has(keyOf(edit)));
    });
    const partly = uncommitted.filter((edit) => !waiting.some((own) => touches(own, edit)));
    return edited(current, region, [...waiting, ...partly]);
  });
}
