import type { Scope } from "#kernel/contracts/kernel";
import { TOOL_GROUPS, TOOL_SOURCES, TOOLS } from "#kernel/contracts/tools";
import type { ToolDisplays } from "../protocol.ts";

/** Read from the manifests and not from the log, so that refused calls and old threads have their icons too. */
export async function readToolDisplays(scope: Scope): Promise<ToolDisplays> {
  const [tools, groups, sources] = await Promise.all([
    scope.contributions(TOOLS),
    scope.contributions(TOOL_GROUPS),
    scope.contributions(TOOL_SOURCES),
  ]);
  return {
    declared: tools.map(({ data: { name, icon, view, group } }) => ({
      name,
      icon: icon ?? groups.find((each) => each.name === group)?.data.icon,
      view,
    })),
    prefixes: sources.flatMap(({ data: { prefix, icon } }) => (prefix && icon ? { prefix, icon } : [])),
  };
}
