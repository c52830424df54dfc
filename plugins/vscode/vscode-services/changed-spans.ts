import { diffArrays } from "diff";
import { changedSpan, type Span } from "./changed-span.ts";

const MAX_EDITS = 1000;

const linesOf = (text: string): string[] => text.split(/(?<=\n)/);

/** A replacement for each run of changed lines. One that spanned them all would move a cursor that is between them. */
export function changedSpans(before: string, after: string): Span[] {
  const whole = changedSpan(before, after);
  const old = before.slice(whole.start, whole.end);
  const parts = diffArrays(linesOf(old), linesOf(whole.text), { maxEditLength: MAX_EDITS });
  if (!parts) return [whole];
  const spans: Span[] = [];
  let at = whole.start;
  for (const { value, added, removed } of parts) {
    const text = value.join("");
    const end = added ? at : at + text.length;
    if (added || removed) {
      const last = spans.at(-1);
      const span = last?.end === at ? last : { start: at, end, text: "" };
      if (span !== last) spans.push(span);
      span.end = end;
      if (added) span.text += text;
    }
    at = end;
  }
  return spans;
}
