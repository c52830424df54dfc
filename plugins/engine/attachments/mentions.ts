import { statSync } from "node:fs";
import { resolve } from "node:path";
import {
  type AttachmentKind,
  type AttachmentRef,
  MENTION_SIGN,
  UNSPACED,
  WIDE_PUNCTUATION,
} from "#kernel/contracts/attachments";

const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;
const MENTION = new RegExp(String.raw`${MENTION_SIGN}(?:["“]([^"”\n]+)["”]|((?:(?!(?<!\()${MENTION_SIGN})\S)+))`, "gu");
/** Where a word may end, though no space follows. */
const WORD_END = new RegExp(UNSPACED, "gu");
/** A value that cannot be looked up ends at punctuation, or where Latin letters or digits meet the text around it. */
const VALUE_END = new RegExp(String.raw`${WIDE_PUNCTUATION}|(?<=[A-Za-z\d][.,;!?)]?)${UNSPACED}`, "u");
const PATH_KINDS = ["file", "folder", "image"];
const MAX_PATH_CHARS = 400;
const LINES = /^(.+?)(?::|#L?)(\d+)(?:-L?(\d+))?$/;

/** Splits `a.ts:10-20` into the path and the lines. */
export function splitLines(value: string): { path: string; first?: number; last?: number } {
  const [, path, first, last] = LINES.exec(value) ?? [];
  return path ? { path, first: Number(first), last: Number(last ?? first) } : { path: value };
}

function pathRef(word: string, root: string): AttachmentRef | undefined {
  try {
    return { kind: statSync(resolve(root, splitLines(word).path)).isDirectory() ? "folder" : "file", value: word };
  } catch {
    return undefined;
  }
}

const trimmed = (word: string): string => word.replace(/[.,;:!?)'"]+$/, "");

/** What a word may stand for once the text that touches it is cut off, the longest first. */
function readingsOf(word: string): string[] {
  const ends = [...word.slice(0, MAX_PATH_CHARS).matchAll(WORD_END)].map(({ index }) => index).reverse();
  // A missing file must not be read as its folder, followed by text.
  const cuts = ends.filter(
    (end) => !/^[^\p{P}]*\.[a-z]/iu.test(word.slice(end)) || /[A-Za-z\d]/.test(word.charAt(end - 1)),
  );
  // A name may itself end in a parenthesis, as app/(shop) does.
  const starts = [word, ...cuts.map((end) => word.slice(0, end))];
  return starts.flatMap((start) =>
    [trimmed(start), start.replace(/(?<=\))[.,;:!?'"]+$/, "")].filter(
      (each, index) => each && (!index || each.endsWith(")")),
    ),
  );
}

function kindRef(word: string, kinds: AttachmentKind[]): AttachmentRef | undefined {
  const [, name, value = ""] = /^https?:\/\//.test(word)
    ? [word, "url", word]
    : (/^([a-z-]+)(?::(.+))?$/.exec(word) ?? []);
  const kind = kinds.find((each) => each.name === name && (value || !each.takesValue));
  return kind && { kind: kind.name, value };
}

function firstPath(word: string, root: string): AttachmentRef | undefined {
  for (const reading of readingsOf(word)) {
    const ref = pathRef(reading, root);
    if (ref) return ref;
  }
  return undefined;
}

function bareRef(word: string, kinds: AttachmentKind[], root: string): AttachmentRef | undefined {
  const ref = kindRef(trimmed(word.split(VALUE_END, 1)[0] ?? ""), kinds);
  if (ref && PATH_KINDS.includes(ref.kind))
    return { ...ref, value: firstPath(word.slice(ref.kind.length + 1), root)?.value ?? ref.value };
  const path = ref?.value ? undefined : firstPath(word, root);
  // A file such as diff说明.md is not the diff.
  return ref && (!path || path.value === ref.kind) ? ref : path;
}

/** The attachments that a prompt mentions with `@`. A word that matches nothing, such as a decorator, is ignored. */
export function mentionsIn(text: string, kinds: AttachmentKind[], root: string): AttachmentRef[] {
  return [...text.replace(CODE, " ").matchAll(MENTION)].flatMap(
    ([, quoted, bare = ""]) =>
      (quoted ? (kindRef(quoted, kinds) ?? pathRef(quoted, root)) : bareRef(bare, kinds, root)) ?? [],
  );
}
