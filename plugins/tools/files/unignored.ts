// A move can take a file out of its ignore rule, and the next commit would then include it.
import { GIT } from "#kernel/contracts/git";
import type { Scope } from "#kernel/contracts/kernel";
import type { Move } from "./moves.ts";

const MAX_NAMED = 5;

export async function unignoredNote(moves: Move[], scope: Scope): Promise<string | undefined> {
  if (!moves.length) return undefined;
  // Without the dot, git would take a colon at the start of a name for an instruction.
  const input = moves.map(({ from, to }) => `./${from.relative}\0./${to.relative}\0`).join("");
  const git = await scope.find(GIT);
  // It fails if nothing is ignored, and outside a repository.
  const output = await git?.read(["check-ignore", "-z", "--stdin"], { input }).catch(() => undefined);
  const ignored = new Set(output?.fields);
  const names = moves
    .filter(({ from, to }) => ignored.has(`./${from.relative}`) && !ignored.has(`./${to.relative}`))
    .map(({ to }) => to.relative);
  if (!names.length) return undefined;
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return `Git no longer ignores ${names.slice(0, MAX_NAMED).join(", ")}${more}. Update .gitignore, unless that is intended.`;
}
