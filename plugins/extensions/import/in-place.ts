import { join } from "node:path";
import { holds } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";

const POINTS = ["hooks", "commands", "agents", "skills", "mcpServers"];

export interface InPlace {
  /** The names in use, by extension point. */
  used: Record<string, string[]>;
  problems: Problem[];
}

/** What SleepyCode reads from Claude Code's own files, so that a copy would only go stale. */
export async function claudeFilesInPlace(workspace: Workspace, userFolder: string): Promise<InPlace> {
  const places = [
    join(userFolder, ".claude"),
    join(workspace.configRoot, ".claude"),
    join(workspace.configRoot, ".mcp.json"),
  ];
  const isClaudes = ({ path }: { path: string }): boolean => places.some((place) => holds(place, path));
  const found: InPlace = { used: {}, problems: [] };
  for (const point of POINTS.filter((each) => workspace.points().includes(each))) {
    const names = (await workspace.contributions(point)).filter(isClaudes).map(({ name }) => name);
    if (names.length) found.used[point] = names;
    found.problems.push(...(await workspace.problems(point)).filter(isClaudes));
  }
  return found;
}
