import { formatProblem, messageOf } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";

/** The problems of settings, of plugins, and of the files of every point. */
export async function allProblems(workspace: Workspace): Promise<Problem[]> {
  const ofFiles = await Promise.all(
    workspace
      .points()
      .map((point) =>
        workspace
          .problems(point)
          .catch((error: unknown): Problem[] => [{ path: point, message: messageOf(error), severity: "error" }]),
      ),
  );
  const problems = [...(await workspace.problems()), ...ofFiles.flat()];
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
}

export function problemLines(problems: Problem[]): string[] {
  return problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`);
}

export function hasError(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}
