import type { ResolvedPath } from "#kernel/contracts/files";
import type { CodeLocation, LanguageQueries } from "#kernel/contracts/languages";
import { type Place, placesOf } from "#kernel/contracts/text-places";
import { ideError } from "./project.ts";

const MAX_TRIED = 30;

export interface SymbolPlace {
  place: Place;
  definitions: CodeLocation[];
}

/** Models cannot count columns, so they name the symbol. Mentions in comments and strings are skipped. */
export async function findSymbol(
  queries: LanguageQueries,
  file: ResolvedPath,
  { symbol, line }: { symbol: string; line?: number },
): Promise<SymbolPlace> {
  const all = placesOf(symbol, await queries.open(file.absolute));
  const linesOf = (places: { line: number }[]): string =>
    [...new Set(places.map((place) => place.line + 1))].slice(0, MAX_TRIED).join(", ");
  const places = all.filter((place) => !line || place.line === line - 1);
  if (!places.length)
    throw ideError(
      "no-symbol",
      `${file.relative} does not contain "${symbol}"${line ? ` on line ${line}` : ""}.`,
      all.length ? `The symbol is on lines ${linesOf(all)}.` : "Find it with search_text.",
    );

  const meanings = new Map<string, SymbolPlace>();
  for (const place of places.slice(0, MAX_TRIED)) {
    const definitions = await queries.definitions(file.absolute, place);
    const [first] = definitions;
    const key = first && `${first.path} ${first.line} ${first.character}`;
    if (key && !meanings.has(key)) meanings.set(key, { place, definitions });
  }
  const [meant, ...others] = meanings.values();
  if (!meant)
    throw ideError(
      "unknown-symbol",
      `No language server knows "${symbol}" in ${file.relative}.`,
      "Its language may have no server. Use search_text.",
    );
  if (others.length && !line)
    throw ideError(
      "several-symbols",
      `"${symbol}" means different things on lines ${linesOf([meant, ...others].map(({ place }) => place))}.`,
      "Pass line to choose one.",
    );
  return meant;
}
