import { asUtf8, contentHash, inEncodingOf, SleepyError } from "#kernel/api";
import type { ChangedFile, Hunk, Selection } from "#kernel/contracts/changes";
import { applyEdits, editsBetween, hasTooManyLines, type LineEdit, linesOf } from "./merge.ts";

/** How a diff is cut into hunks. `place` is the side whose line number goes into a hunk's id. */
interface HunkStyle {
  context: number;
  place: "oldStart" | "newStart";
}

const RECORDED: HunkStyle = { context: 3, place: "oldStart" };
/** Small, so that nearby changes can be decided separately. Keeping one moves the old lines of the others. */
export const PENDING: HunkStyle = { context: 1, place: "newStart" };

const NOTHING = Buffer.alloc(0);

function marked(mark: string, lines: string[]): string[] {
  return lines.flatMap((line) => {
    const text = mark + Buffer.from(line, "latin1").toString();
    return text.endsWith("\n") ? [text.slice(0, -1)] : [text, "\\ No newline at end of file"];
  });
}

/** Each hunk, with the edits to `old` that it shows. */
function hunksOf(old: string[], fresh: string[], style: HunkStyle): { hunk: Hunk; edits: LineEdit[] }[] {
  const groups: LineEdit[][] = [];
  for (const edit of editsBetween(old, fresh)) {
    if (edit.start - (groups.at(-1)?.at(-1)?.end ?? -Infinity) > 2 * style.context) groups.push([]);
    groups.at(-1)?.push(edit);
  }
  let shift = 0;
  return groups.map((edits) => {
    const from = Math.max(0, (edits[0]?.start ?? 0) - style.context);
    const to = Math.min(old.length, (edits.at(-1)?.end ?? 0) + style.context);
    const lines = edits
      .flatMap(({ start, end, lines: added }, index) => [
        marked(" ", old.slice(edits[index - 1]?.end ?? from, start)),
        marked("-", old.slice(start, end)),
        marked("+", added),
      ])
      .concat([marked(" ", old.slice(edits.at(-1)?.end, to))])
      .flat();
    const growth = edits.reduce((sum, edit) => sum + edit.lines.length - (edit.end - edit.start), 0);
    const place = { oldStart: from + 1, oldLines: to - from, newStart: from + 1 + shift, newLines: to - from + growth };
    shift += growth;
    return {
      hunk: { id: contentHash(String(place[style.place] - 1), lines.join("\n")).slice(0, 6), ...place, lines },
      edits,
    };
  });
}

/** The file as it is with only some of its hunks. Undefined if those would join two lines. */
export function withHunks(file: ChangedFile, includes: (id: string) => boolean, style = RECORDED): Buffer | undefined {
  const { before, beforeMove, recreated, after = NOTHING } = file;
  const start = recreated ? NOTHING : (beforeMove ?? before ?? NOTHING);
  const old = linesOf(asUtf8(start));
  const content = applyEdits(
    old,
    hunksOf(old, linesOf(asUtf8(after)), style).flatMap(({ hunk, edits }) => (includes(hunk.id) ? edits : [])),
  );
  return content && inEncodingOf(start.length ? start : after, content);
}

export function noHunk(id: string, { pending }: Selection): SleepyError {
  return new SleepyError({
    code: "usage.no-hunk",
    problem: `The selected changes have no hunk ${id}.`,
    next: "Select one file, and use a hunk ID from its diff.",
    actions: [{ label: "Show the changes", command: pending ? ["diff", "--pending"] : ["diff"] }],
  });
}

export function whyOpaque(contents: Buffer[]): ChangedFile["opaque"] {
  if (contents.some((content) => content.includes(0))) return "binary";
  return contents.some(hasTooManyLines) ? "large" : undefined;
}

type Diff = Pick<ChangedFile, "added" | "removed" | "opaque" | "hunks">;

export const NO_DIFF: Diff = { added: 0, removed: 0, hunks: [] };

export function diffOf(before: Buffer = NOTHING, after: Buffer = NOTHING, style = RECORDED): Diff {
  const [old, fresh] = [asUtf8(before), asUtf8(after)];
  const opaque = whyOpaque([old, fresh]);
  const hunks = opaque ? [] : hunksOf(linesOf(old), linesOf(fresh), style).map(({ hunk }) => hunk);
  const count = (mark: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(mark)).length;
  return { added: count("+"), removed: count("-"), opaque, hunks };
}
