import { lstatSync, realpathSync } from "node:fs";
import { basename, extname, join, parse, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Contribution, FileKind, FileReader, Source } from "./contracts/kernel.ts";
import type { JsonSchema, Problem } from "./contracts/problems.ts";
import type { Plugin } from "./discovery.ts";
import { DocumentError, parseYaml, problemOf, readText } from "./util/documents.ts";
import { untrustedProblem } from "./util/actions.ts";
import { ifPresent } from "./util/errors.ts";
import { FileCache, type ReadFile } from "./util/file-cache.ts";
import { type Match, matchesOf } from "./util/patterns.ts";
import { configFolders, type Locations } from "./locations.ts";
import type { Product } from "./product.ts";
import type { Validator } from "./util/validation.ts";

export type Kind = Contribution<FileKind, FileReader> & { key: string };
export type Declared = Omit<Contribution<Record<string, unknown>>, "load"> & {
  /** What a loose file is called on disk: its name without endings, or its folder's where all have the same name. */
  fileName?: string;
};
/** A contribution. `waitsFor` is an untrusted script that keeps it from loading. */
export type Entry = Declared & { owner?: Plugin; waitsFor?: string };

export interface FoundFiles {
  items: Declared[];
  /** The items that are not loaded until the user trusts them. */
  held: Declared[];
  problems: Problem[];
  /** The workspace's runnable files that wait for consent. */
  pending: string[];
}

/** Where a pattern applies, as the source, the folder and the rest of the pattern. */
export function rootsOf(pattern: string, locations: Locations): [Source, string, string][] {
  if (pattern.startsWith("~/")) return [["user", locations.userFolder, pattern.slice(2)]];
  if (pattern.startsWith("./"))
    return locations.workspace ? [["workspace", locations.workspace.root, pattern.slice(2)]] : [];
  return configFolders(locations).map(([source, folder]) => [source, folder, pattern]);
}

/** Node's path functions are too slow for a thousand files at launch. */
function fileNameOf(path: string, isNamedByFolder: boolean): string {
  const end = isNamedByFolder ? path.lastIndexOf(sep) : path.length;
  return path.slice(path.lastIndexOf(sep, end - 1) + 1, end).replace(/\..*/, "");
}

/** Finds, reads and validates the loose files that contribute to a point. */
export class FileFinder {
  private readonly found: FoundFiles = { items: [], held: [], problems: [], pending: [] };

  constructor(
    private readonly product: Product,
    private readonly validator: Validator,
    private readonly locations: Locations,
  ) {}

  /** A built-in point's schema is loaded on first use, so it is asked for only if a file must be checked. */
  async find(kinds: Kind[], schemaOf: () => JsonSchema): Promise<FoundFiles> {
    const { found } = this;
    for (const kind of kinds) {
      const seen = new Set<string>();
      for (const [source, folder, pattern] of kind.data.patterns.flatMap((each) => rootsOf(each, this.locations))) {
        let cache: FileCache | undefined;
        const isInWorkspace = source === "workspace" && !pattern.includes("..") && this.isRealFolder(folder);
        const isNamedByFolder = !basename(pattern).includes("*");
        for (const { path, stamp, isPlain } of this.list(folder, pattern)) {
          if (seen.has(path)) continue;
          seen.add(path);
          const fileName = fileNameOf(path, isNamedByFolder);
          const compiled =
            source === "built-in" ? this.product.files[relative(folder, path).replaceAll(sep, "/")] : undefined;
          if (compiled) found.items.push({ name: String(compiled.name), data: compiled, source, path, fileName });
          if (compiled || (source === "workspace" && !(isPlain && isInWorkspace) && this.isUntrustedLink(path)))
            continue;
          cache ??= new FileCache(
            this.locations.home,
            `${kind.name} ${folder} ${pattern}`,
            `${this.product.version} ${kind.key}`,
          );
          try {
            const file =
              cache.unchanged(path, stamp) ?? (await cache.get(path, () => this.read(path, kind, schemaOf())));
            this.add(file, { path, source, fileName }, kind.data);
          } catch (error) {
            found.problems.push(problemOf(path, error));
          }
        }
        await cache?.save();
      }
    }
    return found;
  }

  /** The workspace's root has no links in its path, but its .sleepycode may be one. */
  private isRealFolder(folder: string): boolean {
    return folder === this.locations.workspace?.root || !!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
  }

  /** Through a link, a repository could put any of the user's files into a prompt. */
  private isUntrustedLink(path: string): boolean {
    const { root = "", consents } = this.locations.workspace ?? {};
    const target = ifPresent(() => realpathSync.native(path)) ?? path;
    const isPlain = target.startsWith(join(root, sep)) && extname(target) === extname(path);
    if (isPlain || !consents || consents.allows(path)) return false;
    this.addPending(path, `This file is a link to ${target}. It is not loaded, because ${consents.reason}`);
    return true;
  }

  private list(folder: string, pattern: string): Match[] {
    return matchesOf(folder, pattern, (path, error) => this.found.problems.push(problemOf(path, error)));
  }

  private async read(path: string, kind: Kind, schema: JsonSchema): Promise<ReadFile> {
    const text = readText(path);
    if (kind.data.format) {
      const document = await parseYaml(text);
      if (document.value === null && /^\s*#/.test(text)) {
        const message = "The file contains only comments, so it is not loaded.";
        return { items: [], problems: [{ path, message, severity: "warning" }] };
      }
      // An agent needs no key, so one whose text was lost would run with no limits.
      if (document.value === null) throw new DocumentError("The file is empty. Add its content, or delete it.");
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

  private add(file: ReadFile, origin: Pick<Declared, "path" | "source" | "fileName">, kind: FileKind): void {
    const { path, source, fileName } = origin;
    const consents = source === "workspace" && kind.runnable ? this.locations.workspace?.consents : undefined;
    const isInert = (item: Record<string, unknown>): boolean =>
      Object.entries(kind.inertWhen ?? {}).some(([key, values]) => values.includes(item[key]));
    // A change elsewhere in the file does not end consent to an item that is recorded whole.
    const isAsTrusted = (item: Record<string, unknown>): boolean =>
      !!consents?.recorded(kind.point).some((each) => each.path === path && isDeepStrictEqual(each.data, item));
    const admitted =
      !consents || consents.allows(path) ? file.items : file.items.filter((item) => isInert(item) || isAsTrusted(item));
    for (const data of file.items)
      this.found[admitted.includes(data) ? "items" : "held"].push({
        name: String(data.name),
        data,
        path,
        source,
        fileName,
      });
    this.found.problems.push(...file.problems);
    if (consents && admitted.length < file.items.length)
      this.addPending(path, `This file is not loaded, because ${consents.reason}`);
  }

  private addPending(path: string, message: string): void {
    this.found.pending.push(path);
    this.found.problems.push(untrustedProblem(path, message));
  }
}
