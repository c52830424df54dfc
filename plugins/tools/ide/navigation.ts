import type { CodeLocation, LanguageQueries, OutlineEntry } from "#kernel/contracts/languages";
import { linesIn } from "#kernel/contracts/text-places";
import type { Plan, ToolInputs } from "#kernel/contracts/tools";
import { ideError, type Project } from "./project.ts";
import { findSymbol } from "./symbol-place.ts";

const LINE_CHARACTERS = 200;

async function quoted(project: Project, queries: LanguageQueries, locations: CodeLocation[]): Promise<string> {
  const open = locations
    .flatMap(({ path, line }) => {
      const name = project.nameOf(path);
      return path && name ? { path, name, line } : [];
    })
    .sort((a, b) => a.name.localeCompare(b.name) || a.line - b.line);
  const distinct = [...new Map(open.map((each) => [`${each.name}:${each.line + 1}`, each]))];
  const texts = new Map<string, string[]>();
  for (const [, { path }] of distinct.slice(0, project.run.settings.get("maxSearchResults")))
    if (!texts.has(path)) texts.set(path, linesIn(await queries.textOf(path)));
  const lines = distinct.map(
    ([place, { path, line }]) => `${place}: ${(texts.get(path)?.[line] ?? "").trim().slice(0, LINE_CHARACTERS)}`,
  );
  const hidden = locations.length - open.length;
  const note = hidden ? `[${hidden} more outside the workspace or in protected files.]` : "";
  return [project.listed(lines), note].filter(Boolean).join("\n");
}

export function planUsages(input: ToolInputs["ide_usages"], project: Project): Plan {
  const file = project.file(input.path);
  return project.reading(`Find usages of ${input.symbol}`, [file], async (queries) => {
    const { place } = await findSymbol(queries, file, input);
    const found = await queries.usages(file.absolute, place);
    return (await quoted(project, queries, found)) || "The language server found no usages.";
  });
}

export function planDefinition(input: ToolInputs["ide_definition"], project: Project): Plan {
  const file = project.file(input.path);
  return project.reading(`Find the definition of ${input.symbol}`, [file], async (queries) => {
    const { place, definitions } = await findSymbol(queries, file, input);
    const places = await quoted(project, queries, definitions);
    // A hover shows a constant's value, wherever it is defined.
    const isHidden = definitions.some(
      ({ path }) => path && ["credential", "ignored"].includes(project.paths.classify(path).class),
    );
    if (isHidden) return places;
    return [places, ...(await queries.hover(file.absolute, place)).map((note) => note.trim())].join("\n");
  });
}

function outline(entries: OutlineEntry[], indent = ""): string[] {
  return entries
    .toSorted((a, b) => a.start.line - b.start.line || a.start.character - b.start.character)
    .flatMap(({ name, kind, start, end, children }) => [
      `${indent}${start.line + 1}-${end.line + 1} ${kind} ${name}`,
      ...outline(children, `${indent}  `),
    ]);
}

export function planSymbols({ path, query }: ToolInputs["ide_symbols"], project: Project): Plan {
  const file = path ? project.file(path) : undefined;
  if (query)
    return project.reading(`Search symbols for ${query}`, file ? [file] : [], async (queries) => {
      if (file) await queries.open(file.absolute);
      const lines = (await queries.symbols(query, file?.absolute)).flatMap((found) => {
        const name = project.nameOf(found.path);
        return name ? `${name}:${found.line + 1}: ${found.kind} ${found.name}` : [];
      });
      const hint = file ? "" : " A language server may know only the projects of opened files, so pass path too.";
      return project.listed(lines) || `No symbols were found.${hint}`;
    });
  if (!file) throw ideError("no-input", "There is nothing to search for.", "Pass path, query or both.");
  return project.reading(`Outline ${file.relative}`, [file], async (queries) => {
    await queries.open(file.absolute);
    return (
      outline(await queries.outline(file.absolute)).join("\n") || "No language server has an outline of this file."
    );
  });
}
