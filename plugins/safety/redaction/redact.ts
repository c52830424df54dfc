import { REDACTED, type StreamFilter } from "#kernel/contracts/redaction";
import { KEY_BLOCK_START, keySpans, type Span } from "./key-shapes.ts";
import type { KnownSecrets } from "./known-secrets.ts";

/** How much of what a stream has passed is read again with the next chunk: a variable's name, or a key's first lines. */
const LINE_CONTEXT = 256;
const BLOCK_CONTEXT = 20_000;
const MAX_HELD_WORD = 2000;
const MIN_HELD_WORD = 8;

export interface SecretFinder {
  /** In order, and with those that overlap joined. */
  spans(text: string): Span[];
  values(): Iterable<string>;
}

export function finderOf(known: KnownSecrets): SecretFinder {
  return {
    values: () => known.values(),
    spans(text) {
      const joined: Span[] = [];
      for (const span of [...known.spansIn(text), ...keySpans(text)].sort(([a], [b]) => a - b)) {
        const last = joined.at(-1);
        if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
        else joined.push(span);
      }
      return joined;
    },
  };
}

/** The text between `from` and `to`, with the placeholder for each span. */
export function without(spans: Span[], text: string, from = 0, to = text.length): string {
  let [result, copied] = ["", from];
  for (const [start, end] of spans) {
    if (end <= from || start >= to) continue;
    result += text.slice(copied, start) + REDACTED;
    copied = end;
  }
  return result + text.slice(copied, to);
}

export function redact(text: string, finder: SecretFinder): string {
  return without(finder.spans(text), text);
}

/** Where the end of `text` starts to look like a secret that is not yet complete. */
function safeLength(text: string, secrets: Iterable<string>): number {
  const word = /\w\S*$/.exec(text.slice(-MAX_HELD_WORD).split(/\s/).at(-1) ?? "")?.[0] ?? "";
  // Plain words and short ones pass, so that prompts and progress still show at once.
  let safe = text.length - (word.length >= MIN_HELD_WORD && !/^[A-Za-z][a-z]*\W*$/.test(word) ? word.length : 0);
  for (const secret of secrets) {
    let at = text.indexOf(secret.charAt(0), text.length - secret.length + 1);
    while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(secret.charAt(0), at + 1);
    if (at >= 0) safe = Math.min(safe, at);
  }
  return safe;
}

/** Works on bytes as Latin-1, so that output which is not UTF-8 passes unchanged. */
export function redactingStream(finder: SecretFinder): StreamFilter {
  let [text, passed] = ["", 0];
  const pass = (safe: number): Buffer => {
    const spans = finder.spans(text);
    const straddling = spans.find(([start, end]) => start < safe && safe < end && safe - start < BLOCK_CONTEXT);
    const cut = Math.max(passed, straddling?.[0] ?? safe);
    const cleared = cut > passed ? without(spans, text, passed, cut) : "";
    const block = text.indexOf(KEY_BLOCK_START, cut - BLOCK_CONTEXT);
    const kept = Math.max(0, Math.min(cut - LINE_CONTEXT, block < 0 ? cut : block));
    [text, passed] = [text.slice(kept), cut - kept];
    return Buffer.from(cleared, "latin1");
  };
  return {
    push(chunk) {
      text += chunk.toString("latin1");
      return pass(safeLength(text, finder.values()));
    },
    end: () => pass(text.length),
  };
}
