// Gets the diagnostics of open documents, in whichever way the server has. Silence never counts as an answer.
import { type Diagnostic, DiagnosticSeverity, type FullDocumentDiagnosticReport } from "vscode-languageserver-protocol";
import { uriOf } from "./addresses.ts";
import type { Session } from "./server.ts";

const TSSERVER_REQUEST = "typescript.tsserverRequest";
/** A server may send a file's syntax errors first, and the rest a moment later. */
const QUIET_MS = 800;

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code: number;
  category: string;
}

async function pulled({ request }: Session, path: string): Promise<Diagnostic[]> {
  const textDocument = { uri: uriOf(path) };
  return (await request<FullDocumentDiagnosticReport>("textDocument/diagnostic", { textDocument })).items ?? [];
}

/** typescript-language-server never says that a file's check is complete, but the server behind it does. */
async function fromTsserver({ request }: Session, path: string): Promise<Diagnostic[]> {
  const found: TsserverDiagnostic[] = [];
  for (const kind of ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"]) {
    const parameters = { command: TSSERVER_REQUEST, arguments: [kind, { file: uriOf(path) }] };
    found.push(...(await request<{ body: TsserverDiagnostic[] }>("workspace/executeCommand", parameters)).body);
  }
  return found.map(({ start, end, text, code, category }) => ({
    range: {
      start: { line: start.line - 1, character: start.offset - 1 },
      end: { line: end.line - 1, character: end.offset - 1 },
    },
    severity: category === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    message: text,
    source: "ts",
    code,
  }));
}

async function awaited(
  { connection, documents, signal }: Session,
  paths: string[],
): Promise<Map<string, Diagnostic[]>> {
  const { published, progress } = connection;
  // Such a server checks a file when it is opened, and perhaps not when a file that it imports changes.
  for (const path of paths) {
    const text = documents.get(path)?.text;
    published.delete(path);
    documents.set(path, undefined);
    documents.set(path, text);
  }
  const isSettled = (path: string): boolean => {
    const [latest, version] = [published.get(path), documents.get(path)?.version];
    return latest !== undefined && (latest.version ?? version) === version && Date.now() - latest.at > QUIET_MS;
  };
  await connection.until(() => !progress.size && paths.every(isSettled), signal);
  return new Map(paths.map((path) => [path, published.get(path)?.diagnostics ?? []]));
}

export async function diagnosticsOf(session: Session, paths: string[]): Promise<Map<string, Diagnostic[]>> {
  const { capabilities } = session.connection;
  const hasTsserver = capabilities.executeCommandProvider?.commands.includes(TSSERVER_REQUEST);
  if (!capabilities.diagnosticProvider && !hasTsserver) return awaited(session, paths);
  const found = new Map<string, Diagnostic[]>();
  for (const path of paths) found.set(path, await (hasTsserver ? fromTsserver : pulled)(session, path));
  return found;
}
