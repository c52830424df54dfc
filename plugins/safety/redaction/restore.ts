// Puts a file's secrets back into the model's version of it. A secret goes back once, into the same file, after the same
// text on its line, so the placeholder cannot be used to copy it.
import { SleepyError } from "#kernel/api";
import { REDACTED, type RedactedFile } from "#kernel/contracts/redaction";
import type { Span } from "./key-shapes.ts";
import { type SecretFinder, without } from "./redact.ts";

/** The lines of a long key count as one place. */
const PLACE = /\[redacted\](?:(?:\s|\\[rn])*\[redacted\])*/g;
const PLACEHOLDER = /\[redacted\]/g;
const MAX_CONTEXT_LINES = 8;
const MAX_CONTEXT_CHARS = 1000;

interface Place {
  at: number;
  /** The lines that lead up to it, without their indentation. */
  lines: string[];
  size: number;
  /** The secrets behind its placeholders, once they are known. */
  values?: string[];
}

function placesIn(text: string): Place[] {
  return Array.from(text.matchAll(PLACE), ({ 0: whole, index: at }) => ({
    at,
    lines: text
      .slice(Math.max(0, at - MAX_CONTEXT_CHARS), at)
      .split("\n")
      .slice(-MAX_CONTEXT_LINES)
      .map((line) => line.trim()),
    size: whole.split(REDACTED).length - 1,
  }));
}

function byContext(places: Iterable<Place>, depth: number): Map<string, Place[]> {
  const groups = new Map<string, Place[]>();
  for (const place of places) {
    const key = [place.size, ...place.lines.slice(-depth)].join("\n");
    if (!groups.get(key)?.push(place)) groups.set(key, [place]);
  }
  return groups;
}

/** Gives each new place the values of the old one that has the most lines before it in common. Returns those left over. */
function match(old: Place[], fresh: Place[]): Place[] {
  const left = new Set(old);
  for (let depth = MAX_CONTEXT_LINES; depth > 0; depth--) {
    const sources = byContext(left, depth);
    const open = fresh.filter(({ values }) => !values);
    for (const [key, targets] of byContext(open, depth)) {
      const candidates = sources.get(key) ?? [];
      const areAlike = new Set(candidates.map(({ values }) => values?.join())).size === 1;
      const areRepeats = depth === MAX_CONTEXT_LINES && candidates.length === targets.length;
      if (targets.length > candidates.length || !(areAlike || areRepeats)) continue;
      for (const [index, source] of candidates.slice(0, targets.length).entries()) {
        Object.assign(targets[index] ?? {}, { values: source.values });
        left.delete(source);
      }
    }
  }
  return [...left];
}

/** The value may have been hidden when the model read it, by a variable that is no longer set. */
function replacesValue({ lines }: Place, shown: string, changed: string): boolean {
  const start = lines.at(-1) ?? "";
  if (!/\w/.test(start)) return false;
  for (let at = shown.indexOf(start); at >= 0; at = shown.indexOf(start, at + start.length))
    if (!changed.includes(shown.slice(at, shown.indexOf("\n", at) + 1 || undefined).trimEnd())) return true;
  return false;
}

function brokenPlaceholder(name: string): SleepyError {
  return new SleepyError({
    code: "file.redacted",
    problem: `${name} was not changed. old_string also matches a part of ${REDACTED}, the placeholder for a secret.`,
    next: "Add nearby text to old_string, so that it matches only what you mean.",
  });
}

function unclearPlace(name: string, text: string, { at }: Place): SleepyError {
  return new SleepyError({
    code: "file.redacted",
    problem: `${name} was not changed. ${REDACTED} is the placeholder for a secret, and SleepyCode cannot tell which secret belongs on line ${text.slice(0, at).split("\n").length}.`,
    next: `Keep the text before each ${REDACTED} as it is, or make an edit that leaves ${REDACTED} out of its old and new text.`,
  });
}

/** The value behind each placeholder in `shown`. Where the file really contains that text, the value is the text. */
function valuesOf(shown: string, text: string, spans: Span[]): string[] {
  let [next, shift] = [0, 0];
  return Array.from(shown.matchAll(PLACEHOLDER), ({ index }) => {
    const [start, end = 0] = spans[next] ?? [];
    if (start !== index + shift) return REDACTED;
    next++;
    shift += end - start - REDACTED.length;
    return text.slice(start, end);
  });
}

export function redactedFile(content: Buffer, name: string, finder: SecretFinder): RedactedFile {
  const text = content.toString("latin1");
  const spans = finder.spans(text);
  const shown = without(spans, text);
  const values = valuesOf(shown, text, spans);
  const filled = (changed: string, fillings: string[]): Buffer => {
    let next = 0;
    return Buffer.from(
      changed.replace(PLACEHOLDER, () => fillings[next++] ?? REDACTED),
      "latin1",
    );
  };
  return {
    shown: spans.length ? Buffer.from(shown, "latin1") : content,
    restore(given, edit) {
      const changed = given.toString("latin1");
      if (edit && !edit.some((part) => part.includes(REDACTED))) {
        if (!spans.length) return { content: given };
        if (changed.match(PLACEHOLDER)?.length !== values.length) throw brokenPlaceholder(name);
        return { content: filled(changed, values) };
      }
      const [old, fresh] = [placesIn(shown), placesIn(changed)];
      let taken = 0;
      for (const place of old) place.values = values.slice(taken, (taken += place.size));
      const losesSecret = match(old, fresh).some((place) => place.values?.some((value) => value !== REDACTED));
      const unmatched = fresh.filter((place) => !place.values);
      const unclear = unmatched.find((place) => losesSecret || (!edit && replacesValue(place, shown, changed)));
      if (unclear) throw unclearPlace(name, changed, unclear);
      const fillings = fresh.flatMap((place) => place.values ?? Array<string>(place.size).fill(REDACTED));
      return {
        content: filled(changed, fillings),
        note: unmatched.length
          ? `The new ${REDACTED} was written as plain text. If a secret belongs there, ask the user to add it.`
          : undefined,
      };
    },
  };
}
