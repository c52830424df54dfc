// On the start-up path, so the code of each command is imported on first use.
import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { FILE_KINDS } from "#kernel/contracts/kernel";
import { MCP } from "#kernel/contracts/mcp";
import { TOOL_SOURCES } from "#kernel/contracts/tools";
import { McpService } from "./service.ts";

export function activate(context: PluginContext): void {
  const mcp = context.create(McpService);
  context.provide(MCP, mcp);
  context.bind(FILE_KINDS, "mcp-json", async (text) => (await import("./config.ts")).readServers(text));
  context.bind(TOOL_SOURCES, "mcp", (run) => mcp.toolGroups(run));
  context.bind(ATTACHMENT_KINDS, "mcp", {
    resolve: async (value, _scope, signal) =>
      (await import("./resources.ts")).attachResource(await mcp.servers(), value, signal),
  });
  context.bind(HEALTH_CHECKS, "mcp", async () => (await import("./list.ts")).checkServers(await mcp.servers()));
  context.bind(COMMAND_LIST, "mcp list", async ({ args }) =>
    (await import("./list.ts")).listServers(await mcp.servers(), args[0]),
  );
  context.bind(COMMAND_LIST, "mcp add", async (input) => (await import("./add.ts")).add(await mcp.servers(), input));
  context.bind(COMMAND_LIST, "mcp remove", async (input) =>
    (await import("./remove.ts")).remove(await mcp.servers(), input),
  );
  context.bind(COMMAND_LIST, "mcp login", async (input) =>
    (await import("./login.ts")).login(await mcp.servers(), input),
  );
  context.bind(COMMAND_LIST, "mcp prompt", async (input) =>
    (await import("./prompts.ts")).sendPrompt(await mcp.servers(), input),
  );
  context.onDispose(() => mcp.dispose());
}
