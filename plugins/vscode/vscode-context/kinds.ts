import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  commands,
  DiagnosticSeverity,
  type DocumentSymbol,
  languages,
  type Range,
  type SymbolInformation,
  TabInputText,
  Uri,
  window,
  workspace,
} from "vscode";
import { SleepyError } from "#kernel/api";
import type { AttachmentProvider, Material } from "#kernel/contracts/attachments";
import { untilAnswered } from "#kernel/contracts/editor-requests";
import { CODE_INDEX, type IndexQuery, type SymbolHit } from "#kernel/contracts/code-index";
import { OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import { type Scope, WORKSPACE } from "#kernel/contracts/kernel";

const MAX_PROBLEMS = 200;
const MAX_EDITORS = 20;
const MAX_INDEXED = 30;
/** A language server that is still starting must not delay the menu's files. */
const SUGGEST_MS = 700;

/** The items whose files the model's tools may read, each with its path relative to the root. */
async function readable<Item>(
  scope: Scope,
  items: Item[],
  addressOf: (item: Item) => Uri,
): Promise<{ item: Item; path: string }[]> {
  const paths = await scope.get(PATHS);
  return items.flatMap((item) => {
    const address = addressOf(item);
    const found = address.scheme === "file" ? paths.classify(address.fsPath) : undefined;
    return found && OPEN_CLASSES.includes(found.class) ? { item, path: found.relative } : [];
  });
}

const nothingToAttach = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "usage.nothing-to-attach", problem, next });
const linesOf = ({ start, end }: Range): string => `${start.line + 1}-${end.line + 1}`;

async function problems(_: string, scope: Scope): Promise<Material[]> {
  const lines = (await readable(scope, languages.getDiagnostics(), ([address]) => address))
    .flatMap(({ item: [, found], path }) => found.map((diagnostic) => ({ path, diagnostic })))
    .filter(({ diagnostic }) => diagnostic.severity <= DiagnosticSeverity.Warning)
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity)
    .map(
      ({ path, diagnostic: { range, severity, message } }) =>
        `${path}:${range.start.line + 1}: ${DiagnosticSeverity[severity]}: ${message}`,
    );
  const more = lines.length > MAX_PROBLEMS ? [`[${lines.length - MAX_PROBLEMS} more.]`] : [];
  const text = [...lines.slice(0, MAX_PROBLEMS), ...more].join("\n");
  return [
    { label: "problems", text: text || "The editor lists no problems. It may check only the files that are open." },
  ];
}

async function selection(_: string, scope: Scope): Promise<Material[]> {
  const editors = window.activeTextEditor ? [window.activeTextEditor] : [...window.visibleTextEditors];
  const found = (await readable(scope, editors, ({ document }) => document.uri)).find(
    ({ item }) => !item.selection.isEmpty,
  );
  if (!found)
    throw nothingToAttach("No text is selected in a file that the agent may read.", "Select some text first.");
  return [
    {
      label: `${found.path}:${linesOf(found.item.selection)}`,
      text: found.item.document.getText(found.item.selection),
    },
  ];
}

async function editors(_: string, scope: Scope): Promise<Material[]> {
  const addresses = window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof TabInputText ? input.uri : []));
  const open = new Map((await readable(scope, addresses, (address) => address)).map(({ path, item }) => [path, item]));
  if (!open.size)
    throw nothingToAttach("The agent may not read any of the open files, or no file is open.", "Open a file first.");
  return Promise.all(
    [...open].map(async ([label, address], index) => ({
      label,
      text: index < MAX_EDITORS ? (await workspace.openTextDocument(address)).getText() : "This file is open too.",
    })),
  );
}

async function findSymbols(query: string, scope: Scope): Promise<{ item: SymbolInformation; path: string }[]> {
  const found = await untilAnswered(() =>
    commands.executeCommand<SymbolInformation[]>("vscode.executeWorkspaceSymbolProvider", query),
  );
  return readable(scope, found, ({ location }) => location.uri);
}

/** A language server knows nothing until a file of its language is open, and many languages have none. */
async function indexedSymbols(query: string, scope: Scope, options?: IndexQuery): Promise<SymbolHit[]> {
  const [{ root, settings }, index] = [await scope.get(WORKSPACE), await scope.find(CODE_INDEX)];
  if (!index || !settings.get("repoIndex")) return [];
  const hits = await index.symbols(query, { limit: MAX_INDEXED, ...options });
  return (await readable(scope, hits, ({ path }) => Uri.file(join(root, path)))).map(({ item }) => item);
}

async function indexedDefinition(
  name: string,
  wanted: string | undefined,
  scope: Scope,
  signal?: AbortSignal,
): Promise<Material[]> {
  const hits = await indexedSymbols(name, scope, { waitMs: Infinity, signal });
  const hit = hits.find((each) => each.name === name && each.path === (wanted ?? each.path));
  if (!hit)
    throw nothingToAttach(
      `The symbol "${name}" was not found.`,
      "Check the name, or open a file of its language so that its language server starts.",
    );
  const { path, line, endLine } = hit;
  const lines = (await readFile(join((await scope.get(WORKSPACE)).root, path), "utf8")).split(/\r?\n/);
  return [{ label: `${path}:${line}-${endLine}`, text: lines.slice(line - 1, endLine).join("\n") }];
}

/** Some servers return the range of the name alone; the outline has the body. */
function bodyOf(outline: DocumentSymbol[], name: string, near: Range): Range | undefined {
  const around = outline.find(({ range }) => range.contains(near));
  return (
    around && (bodyOf(around.children ?? [], name, near) ?? (bareName(around.name) === name ? around.range : undefined))
  );
}

const bareName = (name: string): string => name.replace(/\(.*$/, "");

/** `value` is a name, or `name@path` where several files have one. */
async function symbol(value: string, scope: Scope, signal?: AbortSignal): Promise<Material[]> {
  const [, name = "", wanted] = /^(.[^@]*)(?:@(.+))?$/.exec(value) ?? [];
  const found = (await findSymbols(name, scope)).find(
    ({ item, path }) => bareName(item.name) === name && path === (wanted ?? path),
  );
  if (!found) return indexedDefinition(name, wanted, scope, signal);
  const { uri, range } = found.item.location;
  const outline = await untilAnswered(() =>
    commands.executeCommand<DocumentSymbol[] | undefined>("vscode.executeDocumentSymbolProvider", uri),
  );
  const body = bodyOf(outline ?? [], name, range) ?? range;
  return [{ label: `${found.path}:${linesOf(body)}`, text: (await workspace.openTextDocument(uri)).getText(body) }];
}

export const KINDS: Record<"symbol" | "problems" | "selection" | "editors", AttachmentProvider> = {
  problems: { resolve: problems },
  selection: { resolve: selection },
  editors: { resolve: editors },
  symbol: {
    resolve: symbol,
    async suggest(query, scope) {
      if (!query) return [];
      const found = await Promise.race([
        findSymbols(query, scope),
        new Promise<[]>((resolve) => setTimeout(resolve, SUGGEST_MS, [])),
      ]);
      const served = found.map(({ item, path }) => ({ name: bareName(item.name), path }));
      const all = [...served, ...(await indexedSymbols(query, scope))];
      const distinct = new Map(all.map((each) => [`${each.name}@${each.path}`, each]));
      return [...distinct].map(([value, { name, path }]) => ({ value, label: name, description: path }));
    },
  },
};
