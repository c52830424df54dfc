// Puts the IDE tools' questions to the servers, and translates the answers.
import {
  type CodeAction,
  type Command,
  type DocumentSymbol,
  type Hover,
  type Location,
  type LocationLink,
  type Range,
  type SymbolInformation,
  SymbolKind,
  type WorkspaceEdit,
} from "vscode-languageserver-protocol";
import type {
  CodeActions,
  CodeLocation,
  CodeSymbol,
  LanguageQueries,
  OutlineEntry,
  ProblemReport,
} from "#kernel/contracts/languages";
import type { Place } from "#kernel/contracts/text-places";
import { pathOf, uriOf } from "./addresses.ts";
import { serverError } from "./connection.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { textOnDisk } from "./documents.ts";
import { fileEdits } from "./file-edits.ts";
import type { Inquiry } from "./inquiry.ts";
import type { Assignment } from "./installed.ts";
import type { Originals } from "./problems.ts";
import type { Session } from "./server.ts";

const MAX_SERVERS_SEARCHED = 4;
const KINDS = new Map<number, string>(Object.entries(SymbolKind).map(([name, kind]) => [kind, name.toLowerCase()]));

const documentOf = (path: string): { textDocument: { uri: string } } => ({ textDocument: { uri: uriOf(path) } });
const symbolOf = ({ name, kind }: DocumentSymbol | SymbolInformation): CodeSymbol => ({
  name,
  kind: KINDS.get(kind) ?? "symbol",
});
const locationOf = (found: Location | LocationLink): CodeLocation =>
  "targetUri" in found
    ? { path: pathOf(found.targetUri), ...found.targetSelectionRange.start }
    : { path: pathOf(found.uri), ...found.range.start };
const entryOf = (symbol: DocumentSymbol | SymbolInformation): OutlineEntry =>
  "location" in symbol
    ? { ...symbolOf(symbol), ...symbol.location.range, children: [] }
    : { ...symbolOf(symbol), ...symbol.range, children: (symbol.children ?? []).map(entryOf) };

export class ServerQueries implements LanguageQueries {
  constructor(
    private readonly inquiry: Inquiry,
    private readonly originals: () => Promise<Originals>,
  ) {}

  open(path: string): Promise<string> {
    return this.about(path, async ({ documents }) => documents.get(path)?.text ?? "");
  }

  async textOf(path: string): Promise<string> {
    return textOnDisk(path) ?? "";
  }

  async problems(paths: string[]): Promise<ProblemReport> {
    const { inquiry } = this;
    const originals = await this.originals();
    const checked = paths.length ? paths : [...originals.keys()];
    const { problems, gaps, servers } = await inquiry.check(checked, originals, { withDependents: !paths.length });
    const names = [...new Set(servers.map(({ spec }) => spec.name))].join(" and ");
    const scope = paths.length ? "these files" : "this turn's changed source files, or in the files that refer to them";
    const caveats = new Set(servers.flatMap(({ spec }) => spec.caveat ?? []));
    const whenClean = names
      ? [`${names} found no problems in ${scope}.`, ...caveats].join(" ")
      : "Nothing was checked, because this turn has changed no file that has a language server. Pass paths.";
    return { problems, gaps: problems.length || gaps.length ? [...gaps, ...caveats] : [], whenClean };
  }

  async definitions(path: string, position: Place): Promise<CodeLocation[]> {
    const found = await this.ask<Location | (Location | LocationLink)[]>("definition", path, { position });
    return [found ?? []].flat().map(locationOf);
  }

  async usages(path: string, position: Place): Promise<CodeLocation[]> {
    const found = await this.ask<Location[]>("references", path, { position, context: { includeDeclaration: true } });
    return (found ?? []).map(locationOf);
  }

  async hover(path: string, position: Place): Promise<string[]> {
    const found = await this.ask<Hover>("hover", path, { position });
    return [found?.contents ?? []].flat().map((part) => (typeof part === "string" ? part : part.value));
  }

  async outline(path: string): Promise<OutlineEntry[]> {
    return ((await this.ask<(DocumentSymbol | SymbolInformation)[]>("documentSymbol", path, {})) ?? []).map(entryOf);
  }

  async symbols(query: string, path?: string): Promise<(CodeSymbol & CodeLocation)[]> {
    const found: SymbolInformation[] = [];
    for (const each of path ? [path] : await this.oneFileOfEachServer())
      found.push(
        ...((await this.about(each, ({ request }) =>
          request<SymbolInformation[] | null>("workspace/symbol", { query }),
        )) ?? []),
      );
    return found.map((symbol) => ({ ...symbolOf(symbol), ...locationOf(symbol.location) }));
  }

  rename(path: string, position: Place, newName: string): ReturnType<LanguageQueries["rename"]> {
    return this.about(path, (session) =>
      fileEdits(session, this.inquiry.mayOpen, () =>
        session.request<WorkspaceEdit | null>("textDocument/rename", { ...documentOf(path), position, newName }),
      ),
    );
  }

  codeActions(path: string, range: Range): Promise<CodeActions> {
    return this.about(path, async (session) => {
      const diagnostics = ((await diagnosticsOf(session, [path])).get(path) ?? []).filter(
        ({ range: { start, end } }) => start.line <= range.end.line && end.line >= range.start.line,
      );
      const parameters = { ...documentOf(path), range, context: { diagnostics } };
      const found = await session.request<(CodeAction | Command)[] | null>("textDocument/codeAction", parameters);
      // The effects of an action that only runs a command cannot be known in advance.
      const editing = (found ?? []).filter(
        (action): action is CodeAction => ("edit" in action || "data" in action) && !action.disabled,
      );
      const editsOf = (action: CodeAction): ReturnType<typeof fileEdits> =>
        this.about(path, (later) =>
          fileEdits(
            later,
            this.inquiry.mayOpen,
            async () => action.edit ?? (await later.request<CodeAction>("codeAction/resolve", action)).edit,
          ),
        );
      return { actions: editing.map((action) => ({ title: action.title, edits: () => editsOf(action) })) };
    });
  }

  /** A server loads the project of a file when that is opened, and sources are more often under src than not. */
  private async oneFileOfEachServer(): Promise<string[]> {
    const { installed } = this.inquiry;
    const rank = (path: string): number => (/[\\/]src[\\/]/.test(path.slice(installed.root.length)) ? 0 : 1);
    const files = (await this.inquiry.files()).toSorted((a, b) => rank(a) - rank(b) || Number(a > b) - Number(a < b));
    const chosen = new Map<Assignment, string>();
    for (const path of files) {
      const assignment = installed.assignmentOf(path);
      if (assignment && !chosen.has(assignment)) chosen.set(assignment, path);
    }
    if (!chosen.size) throw serverError("missing", "No language server is installed for this project's files.");
    if (chosen.size > MAX_SERVERS_SEARCHED)
      throw serverError(
        "many-projects",
        `This workspace has ${chosen.size} projects.`,
        "Pass path too, to choose one.",
      );
    return [...chosen.values()];
  }

  private ask<Answer>(name: string, path: string, parameters: object): Promise<Answer | null> {
    return this.about(path, ({ request }) => request(`textDocument/${name}`, { ...documentOf(path), ...parameters }));
  }

  private async about<Result>(path: string, job: (session: Session) => Promise<Result>): Promise<Result> {
    return this.inquiry.use(this.inquiry.assignmentOf(path), (session) => {
      session.documents.load([path]);
      if (!session.documents.get(path))
        throw serverError(
          "too-large",
          `${this.inquiry.named([path])} is larger than 4 MiB, the limit for a language server.`,
        );
      return job(session);
    });
  }
}
