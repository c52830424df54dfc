// Applies one file's hunks. Each is looked for after the one before it, which is how the format tells repeated lines apart.
import { SleepyError } from "#kernel/api";
import { ByteText, type Replacement, toBytes, withoutBom } from "../byte-text.ts";
import { allFailures, type Failure } from "../edit-list.ts";
import type { TextChange } from "../editing.ts";
import { lookAlikeMatches } from "../look-alike-match.ts";
import { looseMatches } from "../loose-match.ts";
import { nearestText, placesText } from "../mismatch.ts";
import { assertNoPlaceholder } from "../placeholders.ts";
import { type Hunk, sideOf } from "./parse.ts";
import { seek, seekHeader, type Span } from "./seek.ts";

const textOf = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");

function inBytes({ headers, lines, atEnd }: Hunk): Hunk {
  return {
    headers: headers.map(toBytes),
    lines: lines.map(({ mark, text }) => ({ mark, text: withoutBom(toBytes(text)) })),
    atEnd,
  };
}

/** Context lines keep the file's bytes, and new lines take its indentation. */
function replacementFor(actual: string, hunk: Hunk): string {
  const [old, wanted] = [textOf(sideOf(hunk, "-")), textOf(sideOf(hunk, "+"))];
  if (actual === old || !wanted) return wanted;
  const fitted = looseMatches(actual, old, wanted, 1)[0] ?? lookAlikeMatches(actual, old, wanted, 1)[0];
  if (fitted?.start === 0 && fitted.end === actual.length) return fitted.text;
  const real = actual.split("\n");
  let next = 0;
  return textOf(
    hunk.lines.flatMap(({ mark, text }) => {
      if (mark === "+") return [text];
      const line = real[next++] ?? text;
      return mark === " " ? [line] : [];
    }),
  );
}

/** The last of the headers that are found, each after the one before it. */
function seekHeaders(text: string, headers: string[], from: number): { header?: Span; missing: number } {
  let header: Span | undefined;
  let missing = 0;
  for (const each of headers) {
    const found = seekHeader(text, each, header?.end ?? from);
    if (!found) missing++;
    header = found ?? header;
  }
  return { header, missing };
}

function locate(file: ByteText, hunk: Hunk, cursor: number): Span & { others: number; lacksHeader?: boolean } {
  const { text } = file;
  const next = seekHeaders(text, hunk.headers, cursor);
  const isAnchored = hunk.headers.length > 0 && !next.missing;
  // A header is behind the cursor if hunks share it, or are out of order.
  const earlier = next.missing ? seekHeaders(text, hunk.headers, 0) : next;
  const { header, missing } = earlier.missing < next.missing ? earlier : next;
  const old = sideOf(hunk, "-");
  if (!old.length) {
    if (hunk.headers.length && !isAnchored)
      throw new SleepyError({
        code: "edit.not-found",
        problem: "The line after @@ was not found.",
        next: "Add context lines.",
      });
    const at = header && !hunk.atEnd ? header.end : text.length;
    return { start: at, end: at, others: 0 };
  }
  // The header's own line may be repeated as the first line of the hunk.
  const from = Math.max(header?.start ?? 0, cursor);
  const atEnd = hunk.atEnd ? seek(text, old, from, true) : undefined;
  const ahead = atEnd?.places.length ? atEnd : seek(text, old, from);
  // Context may begin above the header, but lines that are all above it belong to something else.
  const places = ahead.places.length
    ? ahead.places
    : seek(text, old, 0).places.filter(({ end }) => end > (header?.start ?? 0));
  const [first] = places;
  if (!first && header)
    throw new SleepyError({
      code: "edit.not-found",
      problem: "Its context and removed lines were not found below its @@ line.",
      next: `Correct the @@ line, or copy the lines from the file exactly. ${nearestText(file, old, header.start)}`,
    });
  if (!first)
    throw new SleepyError({
      code: "edit.not-found",
      problem: "Its context and removed lines were not found.",
      next: `Copy them from the file exactly. ${nearestText(file, old)}`,
    });
  // Of several places, the format means the first. That is a guess if the hunk is also wrong in some other way.
  const isAsWritten = places === ahead.places && (!hunk.atEnd || ahead === atEnd);
  if (places.length > 1 && !(isAsWritten && (hunk.headers.length ? isAnchored : ahead.strict)))
    throw new SleepyError({
      code: "edit.ambiguous",
      problem: "Its lines match several places.",
      next: `Add context lines until they match one. The first matches:\n${placesText(file, places)}`,
    });
  return { ...first, others: isAnchored ? 0 : places.length - 1, lacksHeader: missing > 0 };
}

/** Leaves out the lines that stay, so that neighbouring hunks may share context. */
function changedLines({ start, end }: Span, actual: string, text: string): Replacement {
  const [old, fresh] = [actual.match(/[^\n]*\n/g) ?? [], text.match(/[^\n]*\n/g) ?? []];
  let [head, tail] = [0, 0];
  const most = Math.min(old.length, fresh.length);
  while (head < most && old[head] === fresh[head]) start += old[head++]?.length ?? 0;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) end -= old.at(-++tail)?.length ?? 0;
  return { start, end, text: fresh.slice(head, fresh.length - tail).join("") };
}

export function applyHunks(
  before: Buffer,
  hunks: Hunk[],
  name: string,
): TextChange & { lines: number[]; doubt?: string } {
  const given = new ByteText(before);
  const isOpenEnded = given.text !== "" && !given.text.endsWith("\n");
  const ending = before.includes("\r\n") ? "\r\n" : "\n";
  const file = isOpenEnded ? new ByteText(Buffer.concat([before, Buffer.from(ending)])) : given;
  const [replacements, failures]: [Replacement[], Failure[]] = [[], []];
  const quoted = hunks.map((hunk) => [textOf(sideOf(hunk, "-")), textOf(sideOf(hunk, "+"))] as const);
  const doubts: string[] = [];
  let [cursor, others] = [0, 0];
  for (const [index, hunk] of hunks.map(inBytes).entries()) {
    try {
      assertNoPlaceholder(...(quoted[index] ?? ["", ""]), name);
      const place = locate(file, hunk, cursor);
      const actual = file.text.slice(place.start, place.end);
      const change = changedLines(place, actual, replacementFor(actual, hunk));
      if (replacements.some(({ start, end }) => start < change.end && change.start < end))
        throw new SleepyError({
          code: "edit.ambiguous",
          problem: "It changes the same lines as an earlier hunk.",
          next: "Join the two.",
        });
      if (change.text || change.end > change.start) replacements.push(change);
      if (place.lacksHeader)
        doubts.push(`The @@ line of hunk ${index + 1} is not in the file, so check that the right place was changed.`);
      if (actual) [cursor, others] = [place.end, place.others];
    } catch (error) {
      failures.push({ label: `Hunk ${index + 1}`, error });
    }
  }
  if (failures.length) throw allFailures(failures, `${failures.length} of ${hunks.length} hunks failed.`);
  if (others) doubts.push("The last hunk also matches further down; only its first match was changed.");
  replacements.sort((a, b) => a.start - b.start || a.end - b.end);
  const { after } = file.with(replacements);
  const finalBreak = isOpenEnded ? (/\r?\n$/.exec(after.subarray(-2).toString("latin1"))?.[0].length ?? 0) : 0;
  return {
    after: after.subarray(0, after.length - finalBreak),
    quoted: quoted.flat(),
    lines: replacements.map(({ start }) => file.lineAt(start)),
    doubt: doubts.join(" "),
  };
}
