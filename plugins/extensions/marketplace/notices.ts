import type { Problem } from "#kernel/contracts/problems";
import type { Skills } from "#kernel/contracts/skills";

/** The problems of the skills whose SKILL.md files are `paths`, and of those that share a name with them. */
export async function problemsAfterInstall(paths: string[], skills: Skills): Promise<Problem[]> {
  const { items, problems } = await skills.list();
  const clashes = items.filter(({ path, hiddenBy }) => hiddenBy && (paths.includes(path) || paths.includes(hiddenBy)));
  return problems.filter(({ path }) => paths.includes(path) || clashes.some((skill) => skill.path === path));
}
