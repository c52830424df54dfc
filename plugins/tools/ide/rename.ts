// TypeScript stops a rename at each import and export, where it writes an alias such as `add as plus`. To rename the
// symbol itself, the rename starts where the name comes from, and goes on past each export.
import type { CodeLocation, FileEdit, LanguageQueries } from "#kernel/contracts/languages";
import { linesIn, type Place, placesOf, type Replacement } from "#kernel/contracts/text-places";
import { ideError, type Project } from "./project.ts";

const DEPENDENCY = /(?:^|[\\/])(?:node_modules|site-packages)[\\/]|^vendor\//;

type Spot = Place & { path: string };

const keyOf = ({ line, character }: Place): string => `${line}:${character}`;

export class Rename {
  constructor(
    private readonly project: Project,
    private readonly queries: LanguageQueries,
    private readonly symbol: string,
    private readonly newName: string,
  ) {}

  async editsFor(asked: Spot, definitions: CodeLocation[]): Promise<FileEdit[]> {
    const origins = (await this.named(definitions)).map(({ spot }) => spot);
    const foreign = definitions.find(({ path }) => this.isForeign(path));
    const edits =
      (await this.firstReaching(asked, origins)) ??
      (await this.firstReaching(asked, await this.aliases(asked))) ??
      (await this.from(asked).catch((error: unknown): never => {
        throw foreign ? this.notOurs(foreign.path) : error;
      }));
    const outside = edits.find(({ path }) => this.isForeign(path));
    if (outside) throw this.notOurs(outside.path);
    const alias = `${this.symbol} as ${this.newName}`;
    const isOnlyAlias = edits.some(({ replacements }) => replacements?.some(({ newText }) => newText === alias));
    if (foreign && (isOnlyAlias || !edits.length)) throw this.notOurs(foreign.path);
    return edits;
  }

  /** A declaration of the same name may be another symbol, such as the one behind a default import. */
  private async firstReaching(asked: Spot, origins: Spot[]): Promise<FileEdit[] | undefined> {
    const reaches = ({ path, replacements }: FileEdit): boolean =>
      this.project.paths.classify(path).absolute === asked.path &&
      // Some servers replace more or less than the name.
      (replacements?.some(({ range }) => range.start.line <= asked.line && asked.line <= range.end.line) ?? true);
    for (const origin of origins) {
      const edits = await this.from(origin);
      if (edits.some(reaches)) return edits;
    }
    return undefined;
  }

  /** The places where an import or an export gives a symbol this name. */
  private async aliases(asked: Spot): Promise<Spot[]> {
    const uses = await this.named(await this.queries.usages(asked.path, asked));
    return uses.filter(({ textBefore }) => /\bas\s+$/.test(textBefore)).map(({ spot }) => spot);
  }

  /** The locations that have the symbol's name and are in the project's own files. */
  private async named(locations: CodeLocation[]): Promise<{ spot: Spot; textBefore: string }[]> {
    const found = [];
    for (const { path, line, character } of locations) {
      if (!path || !this.project.nameOf(path) || this.isForeign(path)) continue;
      const text = linesIn(await this.queries.textOf(path))[line] ?? "";
      if (placesOf(this.symbol, text).some((each) => each.character === character))
        found.push({ spot: { path, line, character }, textBefore: text.slice(0, character) });
    }
    return found;
  }

  private async from(origin: Spot): Promise<FileEdit[]> {
    const { project, queries, symbol, newName } = this;
    const files = new Map<string, { edit: FileEdit; byPlace: Map<string, Replacement> }>();
    const spots = [origin];
    for (const { path, ...place } of spots) {
      await queries.open(path);
      const edits = await queries.rename(path, place, newName);
      const isExport = ({ newText }: Replacement): boolean => newText === `${newName} as ${symbol}`;
      if (spots.length === 1 && !edits.some(({ replacements }) => replacements?.some(isExport))) return edits;
      for (const edit of edits) {
        const file = files.get(edit.path) ?? { edit, byPlace: new Map<string, Replacement>() };
        files.set(edit.path, file);
        for (const each of edit.replacements ?? []) {
          if (file.byPlace.has(keyOf(each.range.start))) continue;
          file.byPlace.set(keyOf(each.range.start), isExport(each) ? { range: each.range, newText: newName } : each);
          const { line, character } = each.range.start;
          // The edit of a file that may not be opened is refused later.
          if (isExport(each) && project.nameOf(edit.path)) spots.push({ path: edit.path, line, character });
        }
      }
    }
    return [...files].map(([path, { edit, byPlace }]) => {
      const replacements = [...byPlace.values()];
      return { path, replacements, applyTo: (before) => edit.applyTo(before, replacements) };
    });
  }

  private isForeign(path: string | undefined): boolean {
    const file = path ? this.project.paths.classify(path) : undefined;
    return !file || file.class === "outside" || DEPENDENCY.test(file.relative);
  }

  private notOurs(path: string | undefined): Error {
    return ideError(
      "not-ours",
      `"${this.symbol}" belongs to ${this.project.nameOf(path) ?? "a file outside the project"}, which a rename must not change. Nothing was changed.`,
      "To give it another name in one file, add an alias with edit_file.",
    );
  }
}
