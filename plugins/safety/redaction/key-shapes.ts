// Finds secrets that we do not know, by their shape. The rules are secretlint's, with a few that it lacks.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** The start and the end of a secret in a text. It never contains a line break. */
export type Span = [start: number, end: number];

type RuleContext = Parameters<(typeof rules)[number]["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<(typeof rules)[number]["create"]>["file"]>>[0];

/** These read files and comments, or report a whole address or key block where we hide only the secret part. */
const UNUSED_RULES = /-(?:gcp|filter-comments|basicauth|database-connection-string|privatekey)$/;
const MORE_KEYS =
  /\b(?:[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d]{32,}|AIza[\w-]{35}|GOCSPX-[\w-]{28}|sk-(?:proj|ant|or)-[\w-]{40,})/g;
const LONG_WORD = /[\w+/.-]{20,}/g;
/** Unlike a name or a path, a key has digits, many capitals, or a very long run of letters. */
const UNLIKE_A_NAME = /\d|[A-Z][A-Z][a-z]|[a-z][A-Z][A-Z]|[A-Za-z]{20}/;
const URL_PASSWORD = /(:\/\/[^\s/:@"'`]{0,100}:)([^\s/"'`]{3,200})@(?=[\w[$])/g;
const EXAMPLE_PASSWORD =
  /^(?:[$%]\w+%?|.*[{<[(].*[}>\])].*|(.)\1+|(?:my|your|the|some|db)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|test|user|admin|root|guest|postgres|mysql|bar|x-oauth-basic))$/i;
export const KEY_BLOCK_START = "-----BEGIN ";
const KEY_BLOCK = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[^]){0,20000})(-----END)?/g;
/** The end of a line, whatever a tool has put before it. Source code and JSON may write the line break as `\n`. */
const KEY_LINE = /(?:(?<=\\[rn])|(?<![A-Za-z\d+/\\]))[A-Za-z\d+/]+={0,2}(?=\\[rn]|["'`, +\\]{0,5}\r?$)/gm;
const KEY_HEADER = /Proc-Type:|Version:|Comment:/;

let found: { start: number; end: number; key?: string }[] = [];
// secretlint's own runner is asynchronous and a filter cannot wait, so the rules are called directly.
const context = {
  createTranslator: () => (_: string, details: unknown) => details,
  report: ({ message, range: [start, end] }: { message?: { KEY?: string }; range: Span }) =>
    found.push({ start, end, key: message?.KEY }),
} as unknown as RuleContext;
const scanners = rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id)).map((rule) => rule.create(context, {}));

function secretlintSpans(content: string): Span[] {
  found = [];
  for (const scanner of scanners) void scanner.file?.({ content, ext: "" } as Source);
  return found.map(({ start, end, key }) => {
    // The AWS rule's range starts at the variable's name, and not at the key.
    const at = key ? content.indexOf(key, start) : -1;
    return key && at >= 0 ? [at, at + key.length] : [start, end];
  });
}

/** Most results have no such word, and then the rules need not even be compiled. */
function mayHoldKey(text: string): boolean {
  for (const [word] of text.matchAll(LONG_WORD)) if (UNLIKE_A_NAME.test(word)) return true;
  return false;
}

function* knownKinds(text: string): Generator<Span> {
  if (!mayHoldKey(text)) return;
  yield* secretlintSpans(text);
  for (const { 0: key, index } of text.matchAll(MORE_KEYS)) yield [index, index + key.length];
}

export function* urlPasswords(text: string): Generator<Span> {
  for (const { 1: before = "", 2: password = "", index } of text.matchAll(URL_PASSWORD))
    if (!EXAMPLE_PASSWORD.test(password) && !/^[a-z]{1,5}$/.test(password))
      yield [index + before.length, index + before.length + password.length];
}

function* privateKeys(text: string): Generator<Span> {
  for (const { 0: block, 1: body = "", 2: ending = "", index } of text.matchAll(KEY_BLOCK)) {
    const offset = index + block.length - ending.length - body.length;
    const isAddedInDiff = text[index - 1] === "+";
    let [isInKey, lastEnd] = [false, 0];
    for (const { 0: line, index: start } of body.matchAll(KEY_LINE)) {
      const between = body.slice(lastEnd, start);
      // Code that only mentions a key's first line has no last line, and no key right after it.
      if (!ending && between.split("\n").length > 2 && !KEY_HEADER.test(between)) break;
      const isFull = line.length >= 40 && /[A-Z]/.test(line);
      // Only the last line of a key is short.
      if (isFull || isInKey) {
        lastEnd = start + line.length;
        yield [offset + start + Number(isAddedInDiff && line.startsWith("+")), offset + lastEnd];
      }
      isInKey = isFull;
    }
  }
}

export function keySpans(text: string): Span[] {
  return [...knownKinds(text), ...urlPasswords(text), ...privateKeys(text)];
}
