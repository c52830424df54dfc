import { SleepyError } from "#kernel/api";

/** Refuses what git would take for an option, a forced or deleting push, or a file inside a commit (`HEAD:.env`). */
export function revision(text: string | undefined): string {
  if (text && /^(?![-+])[\p{L}\p{N}_./@~^#+-]+$/u.test(text)) return text;
  throw new SleepyError({
    code: "git.bad-name",
    problem: text ? `"${text}" is not the name of a branch or commit.` : "The name is missing.",
    next: "Use a name such as main, HEAD~2 or feature/login.",
  });
}

export function literal(path: string): string {
  return `:(literal)${path}`;
}
