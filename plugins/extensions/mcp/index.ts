// On the start-up path, so the SDK and all that connects are imported on first use.
import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { FILE_KINDS, HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { MCP, MCP_SERVERS } from "#kernel/contracts/mcp";
import type { Run } from "#kernel/contracts/runs";
import { SECRETS } from "#kernel/contracts/secrets";
import { TOOL_SOURCES } from "#kernel/contracts/tools";
import { Attached } from "./attached.ts";
import type { Servers } from "./servers.ts";

export function activate(context: PluginContext): void {
  const attached = new Attached();
  let loading: Promise<Servers> | undefined;
  const servers = (): Promise<Servers> =>
    (loading ??= import("./servers.ts").then(
      ({ Servers }) => new Servers(context.get(HOST), context.get(WORKSPACE), attached),
    ));
  const hasServers = async (run: Run): Promise<boolean> =>
    Boolean(attached.of(run).length || run.settings.get("mcpServers")) ||
    (await run.scope.contributions(MCP_SERVERS)).length > 0;

  context.provide(MCP, {
    list: async (options) => (await servers()).list(options?.connect),
    onChange: (listener) => attached.changes.add(listener),
    withhold: async (entry) => (await import("./withhold.ts")).withhold(entry),
    storeInput: async (path, server, id, value) =>
      (await import("./variables.ts")).storeInput(await context.scope.get(SECRETS), { path, server }, id, value),
    attach: (threadId, list) => attached.add(threadId, list),
  });
  context.bind(FILE_KINDS, "mcp-json", async (text) => (await import("./config.ts")).readServers(text));
  context.bind(TOOL_SOURCES, "mcp", async (run) =>
    run.settings.get("mcpEnabled") && (await hasServers(run))
      ? (await import("./tool-groups.ts")).groupsOf(await (await servers()).of(run))
      : [],
  );
  context.bind(ATTACHMENT_KINDS, "mcp", {
    resolve: async (value, _scope, signal) =>
      (await import("./resources.ts")).attachResource(await servers(), value, signal),
  });
  context.bind(HEALTH_CHECKS, "mcp", async () => (await import("./list.ts")).checkServers(await servers()));
  context.bind(COMMAND_LIST, "mcp list", async () => (await import("./list.ts")).listServers(await servers()));
  context.bind(COMMAND_LIST, "mcp add", async (input) => (await import("./add.ts")).add(await servers(), input));
  context.bind(COMMAND_LIST, "mcp remove", async (input) =>
    (await import("./remove.ts")).remove(await servers(), input),
  );
  context.bind(COMMAND_LIST, "mcp login", async (input) => (await import("./login.ts")).login(await servers(), input));
  context.bind(COMMAND_LIST, "mcp prompt", async (input) =>
    (await import("./prompts.ts")).sendPrompt(await servers(), input),
  );
  context.onDispose(async () => (await loading)?.dispose());
}
