import { matchesWildcard } from "#kernel/api";
import { fitsPath } from "./match.ts";
import type { Moment } from "./moment.ts";

/** How much of a call a hook's `if`, such as `Bash(git push *)` or `Edit(*.ts)`, names. In doubt, some. */
export function coverage(
  condition: string | undefined,
  names: string[],
  { command, paths = [] }: Moment,
): "none" | "some" | "all" {
  if (!condition) return "all";
  const [, tool, pattern = "*"] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(condition.trim()) ?? [];
  if (!tool) return "some";
  // Claude Code's rules for Edit cover every tool that changes a file.
  if (!names.some((name) => matchesWildcard(name, tool) || (tool === "Edit" && name === "Write"))) return "none";
  if (pattern === "*") return "all";
  const fitting = command
    ? partsOf(command).map((part) => fitsCommand(part, pattern))
    : paths.flatMap((path) => (/^(?:~|\/\/)/.test(pattern) ? [] : fitsPath(path, pattern)));
  if (!fitting.length) return "some";
  return fitting.every(Boolean) ? "all" : fitting.some(Boolean) ? "some" : "none";
}

/** A rough cut, which errs towards more parts. A variable, keyword or wrapper before a program is a part of its own. */
function partsOf(command: string): string[] {
  return command
    .split(/[;&|\n()`<>]/)
    .flatMap(
      (part) =>
        /^((?:\s*(?:\w+=\S*|if|then|else|while|do|time|timeout \S+|nice|nohup|xargs|!|\{)\s)*)(.*)/s
          .exec(part)
          ?.slice(1) ?? [],
    )
    .map((part) => part.trim().replace(/\s+/g, " "))
    .filter(Boolean);
}

/** A last ` *` or `:*` also stands for no argument. */
const fitsCommand = (part: string, pattern: string): boolean =>
  [pattern.replace(/:\*$/, " *"), pattern.replace(/[ :]\*$/, "")].some((each) => matchesWildcard(part, each));
