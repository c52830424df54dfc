import type { CallPart, PreparedCall } from "../contracts/tools.ts";
import { matchesWildcard } from "./names.ts";

/** A call as rules see it. A restriction applies if it names any part, and a permission only if it names every part. */
export function partsOf({ tool, input, effects, parts }: PreparedCall): CallPart[] {
  return parts?.length
    ? parts.map((part) => ({ ...part, tools: [...part.tools, tool] }))
    : [{ tools: [tool], input, effects }];
}

export function matchesAny(names: readonly string[], patterns: readonly string[]): boolean {
  return patterns.some((pattern) => names.some((name) => matchesWildcard(name, pattern.trim())));
}
