import type { IndexHit, IndexInfo } from "#kernel/contracts/code-index";
import { isTest, languageOf } from "./file-kinds.ts";
import type { Store } from "./store/store.ts";

type Overview = Pick<IndexInfo, "symbols" | "languages" | "folders" | "frameworks" | "entryPoints" | "testFiles">;

const MAX_LISTED = 20;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function tally(names: (string | undefined)[]): { name: string; files: number }[] {
  const counts = new Map<string, number>();
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Array.from(counts, ([name, files]) => ({ name, files }))
    .sort((one, other) => other.files - one.files || one.name.localeCompare(other.name))
    .slice(0, MAX_LISTED);
}

export function overviewOf(store: Store, unread: string[]): Overview {
  const entries = Array.from(store.files.values(), ({ entry }) => entry);
  const paths = [...store.files.keys(), ...unread];
  const languages = paths.map(languageOf);
  const traits = entries.flatMap((entry) => entry.traits ?? []);
  return {
    symbols: entries.reduce((sum, { symbols }) => sum + symbols, 0),
    languages: tally(languages),
    folders: tally(paths.map((path) => path.slice(0, path.indexOf("/") + 1))),
    frameworks: tally(traits.flatMap(({ frameworks }) => frameworks)).map(({ name }) => name),
    entryPoints: [...new Set(traits.flatMap(({ entryPoints }) => entryPoints))]
      .sort((one, other) => one.split("/").length - other.split("/").length || one.localeCompare(other))
      .slice(0, MAX_LISTED),
    testFiles: paths.filter((path, at) => languages[at] && isTest(path)).length,
  };
}

export function describeInfo(info: IndexInfo): string {
  const sized = (list: IndexInfo["languages"]): string =>
    list.map(({ name, files }) => `${name} (${files})`).join(", ");
  const rows = {
    Languages: sized(info.languages),
    Folders: sized(info.folders),
    Frameworks: info.frameworks.join(", "),
    "Entry points": info.entryPoints.join(", "),
    Tests: info.testFiles && counted(info.testFiles, "file"),
    "Not indexed": info.leftOut && `${counted(info.leftOut, "file")} over the indexMaxFiles limit`,
    Embeddings: info.embeddings && `${counted(info.embeddings.files, "file")}, by ${info.embeddings.model}`,
    Problem: info.problem,
  };
  const lines = Object.entries(rows).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  return [info.summary, ...lines].join("\n");
}

export const describeSymbols = ({ symbols }: IndexHit): string =>
  symbols.map(({ name, line }) => `${name}:${line}`).join(", ");

export const describeHit = (hit: IndexHit): string =>
  hit.symbols.length ? `${hit.path} (${describeSymbols(hit)})` : hit.path;
