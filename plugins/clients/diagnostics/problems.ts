import { formatProblem, messageOf, recordOf } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { RESTRICTIONS } from "#kernel/contracts/restrictions";

/** The problems of settings, of plugins, and of the files of every point. */
export async function allProblems(workspace: Workspace): Promise<Problem[]> {
  await workspace.checkPlugins();
  const ofFiles = await Promise.all(
    workspace
      .points()
      .map((point) =>
        workspace
          .problems(point)
          .catch((error: unknown): Problem[] => [
            { path: point, message: messageOf(error), severity: "error", actions: recordOf(error).actions },
          ]),
      ),
  );
  const ofNames = (await (await workspace.find(RESTRICTIONS))?.problems(workspace)) ?? [];
  const problems = [...(await workspace.problems()), ...ofFiles.flat(), ...ofNames];
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
}

export function problemLines(problems: Problem[]): string[] {
  return problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`);
}

export function hasError(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}
