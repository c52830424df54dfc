import { join } from "node:path";
import { type Diagnostic, DiagnosticSeverity, languages, type Uri } from "vscode";
import { CHANGES } from "#kernel/contracts/changes";
import type { CodeProblem, ProblemReport } from "#kernel/contracts/languages";
import { affectedFiles, textOf } from "./affected-files.ts";
import { notChecked, whileChecked } from "./checked-files.ts";
import { locationOf, type Project } from "./project.ts";

export const problemOf = (address: Uri, { range, severity, message, source, code }: Diagnostic): CodeProblem => ({
  ...locationOf(address, range),
  severity: severity === DiagnosticSeverity.Error ? "error" : "warning",
  message,
  rule: [source, typeof code === "object" ? code.value : code].filter(Boolean).join(" "),
});

const problemsOf = (address: Uri, found: Diagnostic[]): CodeProblem[] =>
  found.filter(({ severity }) => severity <= DiagnosticSeverity.Warning).map((each) => problemOf(address, each));

/** The errors and warnings of all the files that the editor has checked. */
export const editorProblems = (): CodeProblem[] =>
  languages.getDiagnostics().flatMap(([address, found]) => problemsOf(address, found));

export async function reportOn(addresses: Uri[], project: Project, signal: AbortSignal): Promise<ProblemReport> {
  const { files, unchecked } = await whileChecked(addresses, (checked) => checked, signal);
  const names = unchecked.map((address) => project.nameOf(address));
  return {
    problems: files.flatMap(({ address, diagnostics }) => problemsOf(address, diagnostics)),
    gaps: names.length ? [`${notChecked(names)} Pass fewer paths at once, or use the project's own checks.`] : [],
    whenClean: "The editor reports no problems in these files. It cannot check a language that has no language server.",
  };
}

/** The problems of the turn's changed files and their importers, and those that the editor lists already. */
export async function reportOnTurn(project: Project, signal: AbortSignal): Promise<ProblemReport> {
  const { scope, thread } = project.run;
  const changes = await scope.find(CHANGES);
  const turn = changes?.history(thread).at(-1)?.turn;
  const changed = (turn && (await changes?.files(thread, { turn }))) || [];
  const originals = new Map(changed.map(({ path, before }) => [join(project.root, path), before && textOf(before)]));
  const { addresses, gaps } = await affectedFiles(originals, project, signal);
  const report = addresses.length ? await reportOn(addresses, project, signal) : undefined;
  const checked = new Set<string | undefined>(addresses.map(({ fsPath }) => fsPath));
  return {
    problems: [...(report?.problems ?? []), ...editorProblems().filter(({ path }) => !checked.has(path))],
    gaps: [...gaps, ...(report?.gaps ?? [])],
    whenClean:
      "The editor lists no problems in the open files, this turn's changed files or their importers. Pass paths to check other files.",
  };
}
