import { problemLines } from "#kernel/contracts/languages";
import type { Plan, ToolInputs } from "#kernel/contracts/tools";
import type { Project } from "./project.ts";

export function planDiagnostics({ paths = [] }: ToolInputs["ide_diagnostics"], project: Project): Plan {
  const files = paths.map((path) => project.file(path));
  const title = files.length ? `Check ${files.map(({ relative }) => relative).join(", ")}` : "List the problems";
  return project.reading(title, files, async (queries) => {
    const { problems, gaps, whenClean } = await queries.problems(files.map(({ absolute }) => absolute));
    return [project.listed(problemLines(problems, project.paths)), ...gaps].filter(Boolean).join("\n") || whenClean;
  });
}
