import { didYouMean, SleepyError } from "#kernel/api";
import type { Material, Suggestion } from "#kernel/contracts/attachments";
import type { CodeIndex, CodeSymbol } from "#kernel/contracts/code-index";
import { PATHS } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import { liveOutline } from "./live-outline.ts";
import { fullName, splitName } from "./symbol-search.ts";

const MAX_DEFINITIONS = 5;
const SOUGHT = 30;

export async function suggest(query: string, index: CodeIndex): Promise<Omit<Suggestion, "kind">[]> {
  return (await index.symbols(query, { limit: SOUGHT })).map((hit) => ({
    value: `${hit.path}#${fullName(hit)}`,
    label: fullName(hit),
    description: `${hit.path}:${hit.line}`,
  }));
}

/** `value` is `NAME`, `Class.method`, or either after `PATH#`. */
export async function resolve(
  value: string,
  index: CodeIndex,
  scope: Scope,
  signal?: AbortSignal,
): Promise<Material[]> {
  const [, path, query = value] = /^(.+?\.\w+)#(.+)$/.exec(value) ?? [];
  const { container, name } = splitName(query);
  const isNamed = (symbol: CodeSymbol): boolean =>
    container ? fullName(symbol).endsWith(`${container}.${name}`) : symbol.name === name;
  const near = path ? [] : await index.symbols(query, { limit: SOUGHT, waitMs: Infinity, signal });
  const materials: Material[] = [];
  for (const each of path ? [path] : new Set(near.filter(isNamed).map((hit) => hit.path))) {
    const file = (await scope.get(PATHS)).admit(each);
    const { text, symbols } = await liveOutline(file, scope);
    const lines = text.split(/\r?\n/);
    // A constructor has the name of its class, which already contains it.
    for (const { line, endLine } of symbols.filter(
      (symbol) => isNamed(symbol) && (container || symbol.container !== name),
    ))
      materials.push({
        label: `${query} in ${file.relative}:${line}-${endLine}`,
        text: lines.slice(line - 1, endLine).join("\n"),
      });
  }
  if (materials.length && (path || materials.length <= MAX_DEFINITIONS)) return materials;
  throw new SleepyError(
    materials.length
      ? {
          code: "usage.ambiguous-symbol",
          problem: `"${query}" has more than ${MAX_DEFINITIONS} definitions.`,
          next: `Add the file path, as in @symbol:${near.find(isNamed)?.path}#${query}.`,
        }
      : {
          code: "usage.unknown-symbol",
          problem: `No symbol is named "${query}".${didYouMean(
            name,
            near.map((hit) => hit.name),
          )}`,
          next: "Search the index for a similar name.",
          actions: [{ label: "Search the index", command: ["index", "search", name] }],
        },
  );
}
