import type { CodeSymbol, SymbolHit } from "#kernel/contracts/code-index";
import { isTest } from "./file-kinds.ts";
import { outlineIn, type Store, type StoredFile } from "./store/store.ts";
import { stemsIn } from "./words.ts";

const MAX_OUTLINES = 200;
const SYMBOLS_IN_A_HIT = 4;

export const fullName = ({ container, name }: CodeSymbol): string => (container ? `${container}.${name}` : name);

/** Splits `Class.method`, `Class::method` or `Class#method`. */
export function splitName(query: string): { container?: string; name: string } {
  const [, container, name = query.trim()] = /^(.+?)(?:\.|::|#)([^.:]+)$/.exec(query.trim()) ?? [];
  return { container, name };
}

/** 0 for the whole of a name, 1 for its start, 2 for a part. `names` are separated by spaces. */
function distance(names: string, wanted: string): number {
  const spaced = ` ${names} `;
  return spaced.includes(` ${wanted} `) ? 0 : spaced.includes(` ${wanted}`) ? 1 : 2;
}

export function findSymbols(query: string, store: Store): SymbolHit[] {
  const { container, name } = splitName(query.toLowerCase());
  if (!name || /\s/.test(name)) return [];
  const holder = container && splitName(container).name;
  const files: { file: StoredFile; rank: number }[] = [];
  for (const [segment, stored] of store.segments)
    for (const [number, names] of segment.names().entries()) {
      const file = stored[number];
      if (!file?.current || !names.includes(name)) continue;
      const elsewhere = holder && distance(names, holder) ? 10 : 0;
      files.push({ file, rank: elsewhere + distance(names, name) + (isTest(file.entry.path) ? 0.5 : 0) });
    }
  const fits = (symbol: CodeSymbol): boolean =>
    symbol.name.toLowerCase().includes(name) && (!holder || Boolean(symbol.container?.toLowerCase().includes(holder)));
  const rankOf = (hit: SymbolHit): number =>
    distance(hit.name.toLowerCase(), name) +
    (isTest(hit.path) ? 0.5 : 0) +
    (query.includes(hit.name) ? 0 : 0.25) +
    fullName(hit).length / 10_000;
  return files
    .sort((one, other) => one.rank - other.rank)
    .slice(0, MAX_OUTLINES)
    .flatMap(({ file }) =>
      outlineIn(file)
        .symbols.filter(fits)
        .map((symbol) => ({ ...symbol, path: file.entry.path })),
    )
    .map((hit) => ({ hit, rank: rankOf(hit) }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ hit }) => hit);
}

/** The symbols of a file that share the most with a query. */
export function matchingSymbols(stems: string[], file: StoredFile): CodeSymbol[] {
  const starts = stems.map((stem) => stem.replace(/i$/, ""));
  const seen = new Set<string>();
  return outlineIn(file)
    .symbols.filter(({ name }) => {
      // Stemming every name would take longer than the search.
      const lower = name.toLowerCase();
      return starts.some((start) => lower.includes(start)) && !seen.has(name) && seen.add(name);
    })
    .map((symbol) => {
      const own = stemsIn(symbol.name);
      return { symbol, share: own.filter((stem) => stems.includes(stem)).length ** 2 / own.length };
    })
    .filter(({ share }) => share)
    .sort((one, other) => other.share - one.share)
    .slice(0, SYMBOLS_IN_A_HIT)
    .map(({ symbol }) => symbol);
}
