// Finds the files that a message names, and those that define or use an identifier from it.
import { isTest, languageOf } from "./file-kinds.ts";
import { MAX_COUNT } from "./store/format.ts";
import type { Store } from "./store/store.ts";
import { findSymbols } from "./symbol-search.ts";
import { stemsOfWord, termOf } from "./words.ts";

const MAX_NAMES = 12;
const FILES_PER_NAME = 3;
const TOKEN = /[\w$][\w$./-]{0,200}/g;
/** camelCase, PascalCase of two words or more, and snake_case. */
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]|^_+[A-Za-z]/;
const CAPITALISED = /\b[A-Z][a-z]{2,}\b/g;
const TYPE_KINDS = ["class", "struct", "interface", "enum", "type"];

export interface ExactHit {
  path: string;
  /** `name:line` for a definition, and `uses name` otherwise. It is empty for a file that was named. */
  matches: string[];
}

/** Words that are written as code: compound, in backticks, called, or joined by a dot. */
function namesIn(text: string): string[] {
  const names = Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => {
    const name = token.replace(/[.-]+$/, "");
    const isMarked = text[index - 1] === "`" || text[index + name.length] === "(";
    return name.length > 2 && (isMarked || COMPOUND.test(name) || /\w\w[./]\w/.test(name)) ? name : [];
  });
  return [...new Set(names.flat())].slice(0, MAX_NAMES);
}

function filesNamed(name: string, store: Store): string[] {
  if (!/[./]/.test(name)) return [];
  // A traceback has the whole path, and people often write only its end.
  return [...store.files.keys()].filter((path) => `/${path}`.endsWith(`/${name}`) || name.endsWith(`/${path}`));
}

/** Source files come first, and of those the ones that use it most. */
function filesUsing(name: string, store: Store): string[] {
  const whole = COMPOUND.test(name) && stemsOfWord(name).at(-1);
  const found: { path: string; rank: number }[] = [];
  if (whole)
    store.each(termOf(whole), ({ entry: { path } }, mark) =>
      found.push({ path, rank: (mark & MAX_COUNT) + (languageOf(path) && !isTest(path) ? MAX_COUNT : 0) }),
    );
  return found.sort((one, other) => other.rank - one.rank).map(({ path }) => path);
}

/** Files that were named come first, then those that have the most names. */
export function exactHits(text: string, store: Store): ExactHit[] {
  const named: { path: string; match?: string }[] = [];
  const used: typeof named = [];
  for (const name of namesIn(text)) {
    const files = filesNamed(name, store);
    named.push(...files.slice(0, FILES_PER_NAME).map((path) => ({ path })));
    if (files.length || name.includes("/")) continue;
    const last = name.slice(name.lastIndexOf(".") + 1);
    const definitions = (query: string): ReturnType<typeof findSymbols> =>
      findSymbols(query, store).filter((symbol) => symbol.name === last);
    const qualified = definitions(name);
    const defined = (qualified.length || last === name ? qualified : definitions(last)).slice(0, FILES_PER_NAME);
    // Overloads repeat a name.
    const firsts = defined.filter(({ path }, at) => defined.findIndex((each) => each.path === path) === at);
    named.push(...firsts.map(({ path, line }) => ({ path, match: `${last}:${line}` })));
    const users = filesUsing(last, store).filter((path) => defined.every((symbol) => symbol.path !== path));
    used.push(...users.slice(0, FILES_PER_NAME).map((path) => ({ path, match: `uses ${last}` })));
  }
  // A type's name may be one plain word, such as Session.
  for (const word of [...new Set(text.match(CAPITALISED))].slice(0, MAX_NAMES)) {
    const type = findSymbols(word, store).find(({ name, kind }) => name === word && TYPE_KINDS.includes(kind));
    if (type) named.push({ path: type.path, match: `${word}:${type.line}` });
  }
  const byPath = new Map<string, string[]>();
  for (const { path, match } of [...named, ...used]) byPath.set(path, (byPath.get(path) ?? []).concat(match ?? []));
  const hits = Array.from(byPath, ([path, matches]) => ({ path, matches: [...new Set(matches)] }));
  const isNamed = (path: string): boolean => named.some((each) => each.path === path && !each.match);
  const weightOf = ({ path, matches }: ExactHit): number => matches.length + (isNamed(path) ? MAX_NAMES : 0);
  return hits.sort((one, other) => weightOf(other) - weightOf(one));
}
