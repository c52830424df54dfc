// Reads a marketplace.json.
import { posix, win32 } from "node:path";
import { conform, didYouMean, isRecord, messageOf, parseJsonc, SleepyError, spelledOut } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import entrySchema from "./entry.schema.json" with { type: "json" };
import marketplaceSchema from "./marketplace.schema.json" with { type: "json" };

export type EntrySource =
  | { source: "local"; path: string }
  | { source: "github"; repo: string; path?: string; ref?: string; sha?: string }
  | { source: "url" | "git-subdir"; url: string; path?: string; ref?: string; sha?: string }
  | { source: "npm"; package: string; version?: string; registry?: string }
  | { source: "archive"; url: string; sha256?: string }
  | { source: "command" };

export interface CatalogEntry {
  name: string;
  description: string;
  /** A `local` path is from the marketplace's root. */
  source: EntrySource;
  written: Record<string, unknown>;
}

export interface Catalog {
  name: string;
  description: string;
  entries: CatalogEntry[];
  /** Former names, in lower case. A plugin that was removed has null. */
  renames: Map<string, unknown>;
  /** One for each entry that cannot be used. */
  problems: (Problem & { name?: string })[];
}

interface Written {
  name: string;
  description?: string;
  metadata?: { description?: string; pluginRoot?: string };
  renames?: Record<string, unknown>;
  plugins: unknown[];
}

export const sameName = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();
const oneLine = (text: unknown): string =>
  typeof text === "string" ? spelledOut(text.replace(/\s+/g, " ").trim()) : "";

/** The second parser allows comments and explains errors. It would also refuse the file for one entry's repeated key. */
async function valueOf(text: string): Promise<unknown> {
  try {
    return JSON.parse(text) as unknown;
  } catch {
    return (await parseJsonc(text)).value;
  }
}

function inside(path: string): string {
  const normal = posix.normalize(path.replaceAll("\\", "/"));
  if (win32.isAbsolute(path) || `${normal}/`.startsWith("../"))
    throw new Error(`The path ${path} leaves its repository.`);
  return normal.replace(/\/$/, "");
}

function sourceOf(written: string | EntrySource, pluginRoot = "."): EntrySource {
  if (typeof written === "string")
    return {
      source: "local",
      path: inside(/^\.(?:\/|$)/.test(written) ? written : `${pluginRoot}/${inside(written)}`),
    };
  // Codex allows a repository's address to be relative to the marketplace.
  if ("url" in written && written.source !== "archive" && /^\.\.?(?:\/|$)/.test(written.url))
    return { source: "local", path: inside(`${written.url}/${written.path ?? ""}`) };
  return "path" in written && written.path !== undefined ? { ...written, path: inside(written.path) } : written;
}

/** `path` names the file in messages. */
export async function catalogOf(text: string, path: string, host: Host): Promise<Catalog> {
  const checked = async <Value>(schema: Record<string, unknown>, given: unknown): Promise<Value> => {
    const value = conform(schema, given);
    const violations = await host.validate(schema, value);
    if (violations.length) throw new Error(violations.map(({ message }) => message).join(" "));
    return value as Value;
  };
  const file = await valueOf(text)
    .then((value) => checked<Written>(marketplaceSchema, value))
    .catch((error: unknown) => {
      throw new SleepyError({
        code: "marketplace.invalid",
        problem: `${path} is not a valid marketplace. ${oneLine(messageOf(error))}`,
        next: "Tell the marketplace's owner.",
      });
    });
  const entries = new Map<string, CatalogEntry>();
  const problems: Catalog["problems"] = [];
  for (const [index, given] of file.plugins.entries()) {
    try {
      const written = await checked<{ name: string; description?: string; source: string | EntrySource }>(
        entrySchema,
        given,
      );
      const { name } = written;
      if (entries.has(name.toLowerCase())) throw new Error("An earlier plugin has the same name.");
      const source = sourceOf(written.source, file.metadata?.pluginRoot);
      entries.set(name.toLowerCase(), { name, description: oneLine(written.description), source, written });
    } catch (error) {
      const name = oneLine(isRecord(given) && given.name).slice(0, 100);
      const message = `The plugin ${name ? `"${name}"` : `number ${index + 1}`} is left out. ${oneLine(messageOf(error))}`;
      problems.push({ name, path, message, severity: "warning" });
    }
  }
  return {
    name: file.name,
    description: oneLine(file.description ?? file.metadata?.description),
    entries: [...entries.values()],
    renames: new Map(Object.entries(file.renames ?? {}).map(([from, to]) => [from.toLowerCase(), to])),
    problems,
  };
}

export const keywordsOf = ({ written }: CatalogEntry): string[] =>
  [written.displayName, written.category, written.keywords, written.tags]
    .flat()
    .filter((each) => typeof each === "string");

/** Follows renames. Null means that the marketplace has removed the plugin. */
export function entryNamed({ entries, renames }: Catalog, wanted: string): CatalogEntry | null | undefined {
  let name: unknown = wanted;
  for (let hops = 0; typeof name === "string" && hops <= renames.size; hops++) {
    const current = name;
    const entry = entries.find((each) => sameName(each.name, current));
    if (entry) return entry;
    name = renames.get(current.toLowerCase());
  }
  return name === null ? null : undefined;
}

export function missingEntry(catalogs: Catalog[], name: string): SleepyError {
  const broken = catalogs.flatMap(({ problems }) => problems).find((problem) => sameName(problem.name, name));
  if (broken)
    return new SleepyError({
      code: "marketplace.invalid",
      problem: `${broken.path}: ${broken.message}`,
      next: "Tell the marketplace's owner.",
    });
  const remover = catalogs.find((catalog) => entryNamed(catalog, name) === null);
  const names = catalogs.flatMap(({ entries }) => entries.map((entry) => entry.name));
  const problem = remover
    ? `The marketplace ${remover.name} has removed the plugin "${name}".`
    : `There is no plugin "${name}" in ${catalogs.map((each) => each.name).join(" or ")}.${didYouMean(name, names)}`;
  return new SleepyError({
    code: "usage.unknown-plugin",
    problem,
    actions: [{ label: "List the plugins that you can install", command: ["plugins", "search"] }],
  });
}
