// Compares a check of the present files with one of the files as they were before the turn.
import { moduleName } from "./dependents.ts";
import type { CodeProblem } from "./languages.ts";
import { placesOf } from "./text-places.ts";

/** `headline` is the first line of the message, and `lineText` is the flagged line, trimmed. */
export type ComparedProblem = CodeProblem & { path: string; lineText: string; headline: string };

/** Sets `isOld` on each problem of `now`, and returns them. */
export function markOld(
  now: ComparedProblem[],
  before: ComparedProblem[],
  { deleted, isNewFile }: { deleted: string[]; isNewFile: (path: string) => boolean },
): ComparedProblem[] {
  // Some servers resolve imports on disk alone, and so miss a deleted file in the earlier state too.
  const missesDeleted = ({ path, message, rule }: ComparedProblem): boolean =>
    !deleted.includes(path) &&
    /import|module/i.test(message + rule) &&
    deleted.some((each) => placesOf(moduleName(each), message).length);
  const unmatched = new Set(before.filter((each) => !missesDeleted(each)));
  // From the surest sign that a problem is old to the weakest. Even a headline may list a union's types in another order.
  for (const signOf of [
    ({ headline, lineText }: ComparedProblem) => `${headline}\n${lineText}`,
    ({ headline }: ComparedProblem) => headline,
    ({ rule, lineText, character }: ComparedProblem) => `${rule}\n${character}\n${lineText}`,
  ]) {
    const keyOf = (problem: ComparedProblem): string =>
      `${isNewFile(problem.path) || deleted.includes(problem.path) ? "" : problem.path}\n${signOf(problem)}`;
    const alike = new Map<string, ComparedProblem[]>();
    for (const old of unmatched) if (!alike.get(keyOf(old))?.push(old)) alike.set(keyOf(old), [old]);
    for (const problem of now.filter(({ isOld }) => !isOld)) {
      const old = alike.get(keyOf(problem))?.shift();
      problem.isOld = old !== undefined && unmatched.delete(old);
    }
  }
  return now;
}
