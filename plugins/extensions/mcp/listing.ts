import { codeOf, isTooDeep, matchesWildcard } from "#kernel/api";
import type { McpServer } from "#kernel/contracts/mcp";
import { namedIn } from "./fields.ts";
import { NEEDS_LOGIN } from "./needs-login.ts";
import { allPages } from "./paging.ts";
import type { Peer } from "./peer.ts";
import { SessionLost } from "./session-lost.ts";
import type { ServerTools } from "./tool-cache.ts";

/** Many servers give their list a lifetime of 0, which would cost a request at every step. */
const MIN_FRESH_MS = 30_000;

export const isAmong = (name: string, patterns: string[]): boolean =>
  patterns.some((each) => matchesWildcard(name, each));

/** Whether a server's entry lets the model have this tool. */
export function isUsed(tool: string, { includeTools = ["*"], excludeTools = [] }: McpServer): boolean {
  return isAmong(tool, includeTools) && !isAmong(tool, excludeTools);
}

/** Reads all the tools that the server has, and says for how long the list holds. */
export async function listTools(peer: Peer, timeout: number): Promise<{ listed: ServerTools; freshMs: number }> {
  peer.listen();
  const pages = await allPages((params) => peer.call("tools/list", params, { timeout })).catch((error: unknown) => {
    // Some servers have tools and do not declare them, so each one is asked.
    const isCutOff = !peer.transport || error instanceof SessionLost || codeOf(error) === NEEDS_LOGIN;
    if (isCutOff || peer.declares("tools")) throw error;
    return [];
  });
  const tools = namedIn(pages.flatMap((page) => page.tools)).map((tool) =>
    isTooDeep(tool) ? { name: tool.name } : tool,
  );
  const lifetime = peer.declares("tools")?.listChanged ? undefined : pages[0]?.ttlMs;
  return {
    listed: {
      tools: [...new Map(tools.map((tool) => [tool.name, tool])).values()],
      hasResources: Boolean(peer.declares("resources")),
    },
    freshMs: typeof lifetime === "number" ? Math.max(lifetime, MIN_FRESH_MS) : Infinity,
  };
}
