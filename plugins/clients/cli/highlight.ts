import hljs from "highlight.js/lib/common";
import type { Paint, Style } from "./output.ts";

/** Longer code stays plain, since a streaming block is coloured again with every delta. */
const COLOURED_CHARACTERS = 20_000;
const SCOPES: [Style, string][] = [
  ["magenta", "keyword doctag selector-tag template-tag"],
  ["green", "string regexp addition"],
  ["yellow", "number literal symbol bullet"],
  ["cyan", "built_in type attr attribute meta variable selector-class selector-id"],
  ["blue", "title name section"],
  ["dim", "comment quote"],
  ["red", "deletion"],
];
const STYLES = new Map(SCOPES.flatMap(([style, scopes]) => scopes.split(" ").map((scope) => [`hljs-${scope}`, style])));
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** The lines of `code`, each with its own colour codes. */
export function highlight(code: string, language: string, paint: Paint): string[] {
  if (code.length > COLOURED_CHARACTERS || !hljs.getLanguage(language)) return code.split("\n");
  const html = hljs.highlight(code, { language, ignoreIllegals: true }).value;
  const open: (Style | undefined)[] = [];
  let coloured = "";
  for (const [token, scope] of html.matchAll(/<span class="([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    const style = open.at(-1);
    if (scope !== undefined) open.push(scope === "hljs-subst" ? undefined : (STYLES.get(scope) ?? style));
    else if (token === "</span>") open.pop();
    else {
      const text = token.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);
      coloured += style && token !== "\n" ? paint(style, text) : text;
    }
  }
  return coloured.split("\n");
}
