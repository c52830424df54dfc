// What a command's own variables can contain, so that `for f in .env*; do cat "$f"; done` is judged like `cat .env*`.
import type { SyntaxNode } from "#kernel/contracts/grammars";
import { childrenOf, wordsOf } from "./bash-words.ts";
import type { Segment, Word } from "./segments.ts";

const MAX_VALUES = 64;
const VARIABLE = /\$(?:(\w+)|\{(\w+)\})/;
const UNKNOWN: Word = { text: "$?", dynamic: true };
const SETS_VARIABLES = /^(?:read|readarray|mapfile|getopts|declare|typeset|local|export|readonly|eval|source|\.)$/;

export class Variables {
  /** Every value that is given anywhere, since the order in which the parts run is not known. */
  private readonly given = new Map<string, Word[]>();

  /** Takes a `for` loop or an assignment. */
  add(node: SyntaxNode): void {
    const [name, ...rest] = childrenOf(node).filter(({ isNamed, type }) => isNamed && type !== "do_group");
    const isPlain = node.type === "for_statement" ? rest.length > 0 : node.child(1)?.type === "=";
    const values = isPlain ? rest.flatMap(wordsOf) : [UNKNOWN];
    // The variable may also still be empty.
    this.given.set(name?.text ?? "", [...(this.given.get(name?.text ?? "") ?? [{ text: "" }]), ...values]);
  }

  /** Gives each dynamic word its `values`, where all of them are known. */
  fill(segments: Segment[]): void {
    if (segments.some(({ words }) => SETS_VARIABLES.test(words[0]?.text ?? ""))) return;
    for (const word of segments.flatMap(({ words, reads }) => [...words, ...reads]))
      if (word.dynamic) word.values = this.valuesOf(word.text);
  }

  private valuesOf(text: string): Word[] | undefined {
    const [open, done] = [[text], new Set<string>()];
    for (const each of open) {
      const use = VARIABLE.exec(each);
      const values = this.given.get(use?.[1] ?? use?.[2] ?? "");
      if (open.length > MAX_VALUES || (!values && /[$`{]|^</.test(each))) return undefined;
      // Without quotes, the shell splits a value into words and expands its wildcards.
      if (!values) for (const part of [each, ...each.split(/\s+/)]) done.add(part);
      for (const value of values ?? []) open.push(each.replace(VARIABLE, () => value.text));
    }
    return [...done].map((value) => ({ text: value, glob: /[*?[]/.test(value) }));
  }
}
