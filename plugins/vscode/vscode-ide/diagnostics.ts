import { type Diagnostic, DiagnosticSeverity, languages, type Uri } from "vscode";
import type { CodeProblem, ProblemReport } from "#kernel/contracts/languages";
import { notChecked, whileChecked } from "./checked-files.ts";
import { locationOf, type Project } from "./project.ts";

const problemOf = (address: Uri, { range, severity, message, source, code }: Diagnostic): CodeProblem => ({
  ...locationOf(address, range),
  severity: severity === DiagnosticSeverity.Error ? "error" : "warning",
  message,
  rule: [source, typeof code === "object" ? code.value : code].filter(Boolean).join(" "),
});

/** The errors and warnings of these files, or of all that the editor has checked. */
export function editorProblems(addresses?: Uri[]): CodeProblem[] {
  const all = addresses?.map((address) => [address, languages.getDiagnostics(address)] as const);
  return (all ?? languages.getDiagnostics()).flatMap(([address, found]) =>
    found.filter(({ severity }) => severity <= DiagnosticSeverity.Warning).map((each) => problemOf(address, each)),
  );
}

export async function reportOn(addresses: Uri[], project: Project, signal: AbortSignal): Promise<ProblemReport> {
  if (!addresses.length)
    return {
      problems: editorProblems(),
      gaps: [],
      whenClean: "The editor lists no problems. It checks only open files, so pass paths to check other files.",
    };
  const report = (unopened: Uri[]): ProblemReport => {
    const names = unopened.map((address) => project.nameOf(address));
    return {
      problems: editorProblems(addresses),
      gaps: names.length ? [`${notChecked(names)} Pass fewer paths at once, or use the project's own checks.`] : [],
      whenClean:
        "The editor reports no problems in these files. It cannot check a language that has no language server.",
    };
  };
  return whileChecked(addresses, report, signal);
}
