import picomatch from "picomatch";
import { globSpellings, matchesAny } from "#kernel/api";
import type { Hook } from "#kernel/contracts/hooks";
import type { HookInput } from "./protocol.ts";

/** A comma between braces belongs to its glob. */
const listOf = (value: string | string[]): string[] =>
  typeof value === "string" ? value.split(/\s*,\s*(?![^{]*\})/) : value;

/** Ignores letter case, since on macOS and Windows another spelling opens the same file. */
export function matchesPath(path: string, pattern: string): boolean {
  const glob = pattern.replaceAll("\\", "/").replace(/\/$/, "");
  const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
  return picomatch([anchored, `${anchored}/**`].flatMap(globSpellings), { dot: true, nocase: true })(path);
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [];
}

export function matchesHook(
  { match = {} }: Hook,
  { tool = "", partOf = [], input, paths = [], prompt, agent, command }: HookInput,
): boolean {
  const named = (names: string[], patterns?: string | string[]): boolean =>
    !patterns || matchesAny(names, listOf(patterns));
  const { contains } = match;
  return (
    named([tool, ...partOf], match.tools) &&
    named([agent], match.agents) &&
    (!match.paths || listOf(match.paths).some((pattern) => paths.some((path) => matchesPath(path, pattern)))) &&
    (!contains || textsIn([input, prompt, command]).some((text) => text.toLowerCase().includes(contains.toLowerCase())))
  );
}
