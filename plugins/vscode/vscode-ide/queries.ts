import {
  type CodeAction,
  type DocumentSymbol,
  type Hover,
  languages,
  type Location,
  type LocationLink,
  Position,
  Range,
  type SymbolInformation,
  SymbolKind,
  type Uri,
  workspace as editor,
  type WorkspaceEdit,
} from "vscode";
import type { CodeActions, LanguageQueries, OutlineEntry } from "#kernel/contracts/languages";
import type { Place } from "#kernel/contracts/text-places";
import { askServer } from "./ask-server.ts";
import { type Checked, hasTab, notChecked, whileChecked } from "./checked-files.ts";
import { reportOn, reportOnTurn } from "./diagnostics.ts";
import { readyDocument } from "./documents.ts";
import { fileEditsOf } from "./file-edits.ts";
import { locationOf, type Project } from "./project.ts";
import { SOURCE } from "./typescript.ts";

const MAX_ACTIONS = 50;

const positionOf = ({ line, character }: Place): Position => new Position(line, character);
const entryOf = ({ name, kind, range: { start, end }, children }: DocumentSymbol): OutlineEntry => ({
  name,
  kind: SymbolKind[kind].toLowerCase(),
  start,
  end,
  children: (children ?? []).map(entryOf),
});

/** Actions that only run a command are left out, because their effects cannot be known in advance. */
async function editingActions(
  address: Uri,
  range: Range,
  { files, unchecked }: Checked,
  project: Project,
): Promise<CodeActions> {
  const command = "vscode.executeCodeActionProvider";
  // Quick fixes are offered for the diagnostics that the editor lists, and TypeScript lists none for a file with no tab.
  const listed = languages.createDiagnosticCollection();
  if (!hasTab(address))
    listed.set(
      address,
      files[0]?.diagnostics.filter(({ source }) => source === SOURCE),
    );
  const found = await askServer<CodeAction[]>(command, address, range, undefined, MAX_ACTIONS).finally(() =>
    listed.dispose(),
  );
  return {
    actions: found
      .filter(({ edit, disabled }) => edit?.size && !disabled)
      .map(({ title, edit }) => ({ title, edits: async () => fileEditsOf(edit, project) })),
    gap: unchecked.length ? `${notChecked([project.nameOf(address)])} Quick fixes may be missing.` : undefined,
  };
}

/** Answers from the editor's own language servers. */
export function editorQueries(project: Project, signal: AbortSignal): LanguageQueries {
  const addressOf = (path: string): Uri => project.addressOf(project.paths.classify(path));
  const askAt = <Answer>(name: string, path: string, place: Place, ...more: unknown[]): Promise<Answer> =>
    askServer<Answer>(`vscode.execute${name}Provider`, addressOf(path), positionOf(place), ...more);
  return {
    open: async (path) => (await readyDocument(addressOf(path))).getText(),
    textOf: async (path) => (await editor.openTextDocument(addressOf(path))).getText(),
    problems: (paths) =>
      paths.length ? reportOn(paths.map(addressOf), project, signal) : reportOnTurn(project, signal),
    definitions: async (path, place) =>
      (await askAt<(Location | LocationLink)[]>("Definition", path, place)).map((each) =>
        "targetUri" in each
          ? locationOf(each.targetUri, each.targetSelectionRange ?? each.targetRange)
          : locationOf(each.uri, each.range),
      ),
    usages: async (path, place) =>
      (await askAt<Location[]>("Reference", path, place)).map(({ uri, range }) => locationOf(uri, range)),
    hover: async (path, place) =>
      (await askAt<Hover[]>("Hover", path, place))
        .flatMap(({ contents }) => contents)
        .map((part) => (typeof part === "string" ? part : part.value)),
    async outline(path) {
      const command = "vscode.executeDocumentSymbolProvider";
      return ((await askServer<DocumentSymbol[] | undefined>(command, addressOf(path))) ?? []).map(entryOf);
    },
    symbols: async (query) =>
      (await askServer<SymbolInformation[]>("vscode.executeWorkspaceSymbolProvider", query)).map(
        ({ name, kind, location: { uri, range } }) => ({
          name,
          kind: SymbolKind[kind].toLowerCase(),
          ...locationOf(uri, range),
        }),
      ),
    rename: async (path, place, newName) =>
      fileEditsOf(await askAt<WorkspaceEdit | undefined>("DocumentRename", path, place, newName), project),
    codeActions(path, { start, end }) {
      const [address, range] = [addressOf(path), new Range(positionOf(start), positionOf(end))];
      return whileChecked([address], (checked) => editingActions(address, range, checked, project), signal);
    },
  };
}
