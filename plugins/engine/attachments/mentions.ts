import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { AttachmentKind, AttachmentRef } from "#kernel/contracts/attachments";

const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;
const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;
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

function refOf(word: string, kinds: AttachmentKind[], root: string): AttachmentRef | undefined {
  const [, name, value = ""] = /^https?:\/\//.test(word)
    ? [word, "url", word]
    : (/^([a-z-]+)(?::(.+))?$/.exec(word) ?? []);
  const kind = kinds.find((each) => each.name === name && (value || !each.takesValue));
  return kind ? { kind: kind.name, value } : pathRef(word, root);
}

/** The attachments that a prompt mentions with `@`. A word that matches nothing, such as a decorator, is ignored. */
export function mentionsIn(text: string, kinds: AttachmentKind[], root: string): AttachmentRef[] {
  return [...text.replace(CODE, " ").matchAll(MENTION)].flatMap(([, quoted, bare = ""]) => {
    const word = quoted ?? bare.replace(/[.,;:!?)'"]+$/, "");
    return (word && refOf(word, kinds, root)) || [];
  });
}
