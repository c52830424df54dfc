import { realpathSync } from "node:fs";
import { basename, dirname, extname, join, parse, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Contribution, FileKind, FileReader, Source } from "./contracts/kernel.ts";
import type { JsonSchema, Problem } from "./contracts/problems.ts";
import { DocumentError, parseYaml, problemOf, readText } from "./util/documents.ts";
import { ifPresent } from "./util/errors.ts";
import { FileCache, type ReadFile } from "./util/file-cache.ts";
import { expand } from "./util/patterns.ts";
import { configFolders, type Places } from "./places.ts";
import type { Product } from "./product.ts";
import type { Validator } from "./util/validation.ts";

export type Kind = Contribution<FileKind, FileReader> & { key: string };
export type Declared = Omit<Contribution<Record<string, unknown>>, "load"> & {
  /** What a loose file is called on disk: its name without endings, or its folder's where all have the same name. */
  fileName?: string;
};

export interface FoundFiles {
  items: Declared[];
  /** Those that wait for consent. */
  held: Declared[];
  problems: Problem[];
  /** The workspace's runnable files that wait for consent. */
  pending: string[];
}

/** Where a pattern applies, as the source, the folder and the rest of the pattern. */
export function rootsOf(pattern: string, places: Places): [Source, string, string][] {
  if (pattern.startsWith("~/")) return [["user", places.userFolder, pattern.slice(2)]];
  if (pattern.startsWith("./")) return places.workspace ? [["workspace", places.workspace.root, pattern.slice(2)]] : [];
  return configFolders(places).map(([source, folder]) => [source, folder, pattern]);
}

/** Finds, reads and validates the loose files that contribute to a point. */
export class FileFinder {
  constructor(
    private readonly product: Product,
    private readonly validator: Validator,
    private readonly places: Places,
  ) {}

  async find(kinds: Kind[], schema: JsonSchema): Promise<FoundFiles> {
    const found: FoundFiles = { items: [], held: [], problems: [], pending: [] };
    for (const kind of kinds) {
      const seen = new Set<string>();
      for (const [source, folder, pattern] of kind.data.patterns.flatMap((each) => rootsOf(each, this.places))) {
        let cache: FileCache | undefined;
        for (const path of this.list(folder, pattern, found).filter((each) => !seen.has(each))) {
          seen.add(path);
          const fileName = basename(basename(pattern).includes("*") ? path : dirname(path)).replace(/\..*/, "");
          const compiled =
            source === "built-in" ? this.product.files[relative(folder, path).replaceAll(sep, "/")] : undefined;
          if (compiled) {
            found.items.push({ name: String(compiled.name), data: compiled, source, path, fileName });
            continue;
          }
          if (source === "workspace" && this.isHeldLink(path, found)) continue;
          cache ??= new FileCache(
            this.places.home,
            `${kind.name} ${folder} ${pattern}`,
            `${this.product.version} ${kind.key}`,
          );
          try {
            this.admit(
              await cache.get(path, () => this.read(path, kind, schema)),
              { path, source, fileName },
              kind.data,
              found,
            );
          } catch (error) {
            found.problems.push(problemOf(path, error));
          }
        }
        await cache?.save();
      }
    }
    return found;
  }

  /** Through a link, a repository could put any of the user's files into a prompt. */
  private isHeldLink(path: string, found: FoundFiles): boolean {
    const { root = "", consents } = this.places.workspace ?? {};
    const target = ifPresent(() => realpathSync.native(path)) ?? path;
    const isPlain = target.startsWith(join(root, sep)) && extname(target) === extname(path);
    if (isPlain || !consents || consents.allows(path)) return false;
    found.pending.push(path);
    found.problems.push({
      path,
      message: `Not loaded: it is a link to ${target}, and ${consents.advice}`,
      severity: "warning",
    });
    return true;
  }

  private list(folder: string, pattern: string, found: FoundFiles): string[] {
    try {
      return expand(folder, pattern);
    } catch (error) {
      found.problems.push(problemOf(folder, error));
      return [];
    }
  }

  private async read(path: string, kind: Kind, schema: JsonSchema): Promise<ReadFile> {
    const text = readText(path);
    if (kind.data.format) {
      const document = await parseYaml(text);
      if (document.value === null && /^\s*#/.test(text)) {
        const message = "The file holds only comments, so it is not loaded.";
        return { items: [], problems: [{ path, message, severity: "warning" }] };
      }
      // An agent needs no key, so one whose text was lost would run with no limits.
      if (document.value === null) throw new DocumentError("The file is empty. Write it, or delete it.");
      const { value, problems } = await this.validator.read(schema, document.value, { path, document });
      return { items: problems.length ? [] : [{ name: parse(path).name, ...(value as object) }], problems };
    }
    const reading = await (await kind.load())(text, path);
    const file: ReadFile = { items: [], problems: (reading.problems ?? []).map((problem) => ({ ...problem, path })) };
    for (const [index, item] of reading.items.entries()) {
      const { value, problems } = await this.validator.read(schema, item, { path });
      if (!problems.length) file.items.push(value as Record<string, unknown>);
      file.problems.push(...problems.map((problem) => ({ ...problem, line: reading.lines?.[index] })));
    }
    return file;
  }

  private admit(
    file: ReadFile,
    { path, source, fileName }: Pick<Declared, "path" | "source" | "fileName">,
    kind: FileKind,
    found: FoundFiles,
  ): void {
    const consents = source === "workspace" && kind.runnable ? this.places.workspace?.consents : undefined;
    const isInert = (item: Record<string, unknown>): boolean =>
      Object.entries(kind.inertWhen ?? {}).some(([key, values]) => values.includes(item[key]));
    // A change elsewhere in the file does not end consent to an item that is recorded whole.
    const isAsTrusted = (item: Record<string, unknown>): boolean =>
      !!consents?.recorded(kind.point).some((each) => each.path === path && isDeepStrictEqual(each.data, item));
    const admitted =
      !consents || consents.allows(path) ? file.items : file.items.filter((item) => isInert(item) || isAsTrusted(item));
    for (const data of file.items)
      found[admitted.includes(data) ? "items" : "held"].push({ name: String(data.name), data, source, path, fileName });
    found.problems.push(...file.problems);
    if (!consents || admitted.length === file.items.length) return;
    found.pending.push(path);
    found.problems.push({ path, message: `Not loaded, because ${consents.advice}`, severity: "warning" });
  }
}
