// VS Code's TypeScript server checks any file when it is asked, so these files need no tab and no guess at when it is done.
import { Diagnostic, DiagnosticSeverity, Range, type TextDocument, workspace as editor } from "vscode";
import { askServer } from "./ask-server.ts";

export const SOURCE = "ts";
export const CHECKS = ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"];

/** Lines and offsets count from 1. */
export interface ServerDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code: number;
  category: string;
}

export function diagnosticOf({ start, end, text, code, category }: ServerDiagnostic): Diagnostic {
  const range = new Range(start.line - 1, start.offset - 1, end.line - 1, end.offset - 1);
  const severity = category === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  return Object.assign(new Diagnostic(range, text, severity), { source: SOURCE, code });
}

/** Projects with a checker of their own, such as Flow, turn validation off. The setting has an old and a new name. */
function isValidated(document: TextDocument): boolean {
  const language = /^(typescript|javascript)(?:react)?$/.exec(document.languageId)?.[1];
  const settings = editor.getConfiguration(undefined, document);
  const names = ["js/ts.validate.enabled", `${language}.validate.enable`];
  return language !== undefined && names.every((name) => settings.get(name) !== false);
}

/** Undefined for another language, and where the built-in TypeScript extension is off or does not answer. */
export async function typeScriptDiagnostics(document: TextDocument): Promise<Diagnostic[] | undefined> {
  if (!isValidated(document)) return undefined;
  const found: ServerDiagnostic[] = [];
  for (const check of CHECKS) {
    const answer = await askServer<{ body?: ServerDiagnostic[] } | undefined>("typescript.tsserverRequest", check, {
      file: document.uri,
    }).catch(() => undefined);
    if (!answer?.body) return undefined;
    found.push(...answer.body);
  }
  return found.map(diagnosticOf);
}
