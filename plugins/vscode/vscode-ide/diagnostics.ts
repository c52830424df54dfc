import { type Diagnostic, DiagnosticSeverity, languages, type Uri } from "vscode";
import type { Plan, ToolInputs } from "#kernel/contracts/tools";
import { whileChecked } from "./checked-files.ts";
import type { Project } from "./project.ts";

function describe(path: string, { range: { start }, severity, message, source, code }: Diagnostic): string {
  const rule = [source, typeof code === "object" ? code.value : code].filter(Boolean).join(" ");
  const place = `${path}:${start.line + 1}:${start.character + 1}`;
  return `${place}: ${DiagnosticSeverity[severity].toLowerCase()}: ${message}${rule && ` (${rule})`}`;
}

/** Errors first, of these files or of all that the editor has checked. */
export function problemLines(project: Project, addresses?: Uri[]): string[] {
  const all = addresses?.map((address) => [address, languages.getDiagnostics(address)] as const);
  return (all ?? languages.getDiagnostics())
    .flatMap(([address, found]) => {
      const path = found.length ? project.nameOf(address) : undefined;
      return path ? found.map((diagnostic) => ({ path, diagnostic })) : [];
    })
    .filter(({ diagnostic }) => diagnostic.severity <= DiagnosticSeverity.Warning)
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity)
    .map(({ path, diagnostic }) => describe(path, diagnostic));
}

export function planDiagnostics({ paths = [] }: ToolInputs["ide_diagnostics"], project: Project): Plan {
  const files = paths.map((path) => project.file(path));
  const addresses = files.map((file) => project.addressOf(file));
  return {
    title: files.length ? `Check ${files.map(({ relative }) => relative).join(", ")}` : "List the editor's problems",
    effects: files.map(({ absolute }) => ({ kind: "file.read", path: absolute })),
    async execute() {
      const lines = files.length
        ? await whileChecked(addresses, () => problemLines(project, addresses))
        : problemLines(project);
      const none = files.length
        ? "The editor reports no problems in these files. It cannot check a language that has no language server."
        : "The editor lists no problems. It checks only open files, so pass paths to check other files.";
      return { text: project.listed(lines) || none };
    },
  };
}
