import { isRecord } from "#kernel/api";
import type { McpServer } from "#kernel/contracts/mcp";
import type { Run } from "#kernel/contracts/runs";
import type { Tool, ToolContext, ToolData, ToolEntry, ToolGroup, ToolResult } from "#kernel/contracts/tools";
import { withSafeArguments } from "./argument-names.ts";
import type { Connection } from "./connection.ts";
import { textIn } from "./fields.ts";
import { inputSchemaOf } from "./input-schema.ts";
import { isUsed } from "./listing.ts";
import { prefixOf, toolNames } from "./names.ts";
import type { CallOptions } from "./peer.ts";
import { listResources, readResource } from "./resources.ts";
import type { ServerTool, ServerTools } from "./tool-cache.ts";
import { toolResultOf } from "./tool-result.ts";

type Input = Record<string, unknown>;
type Operation = Omit<ToolData, "group"> & { act(input: Input, context: ToolContext): Promise<ToolResult> };

const MAX_DESCRIPTION = 2000;

/** The toolbox describes the tools again when it gets another list. */
const made = new WeakMap<ServerTools, Map<string, ToolEntry[]>>();

export function groupsOf(servers: { server: McpServer; connection: Connection }[]): ToolGroup[] {
  return servers.map(({ server, connection }) => ({
    name: prefixOf(connection.name).slice(0, -2),
    description: server.description ?? `the tools of the MCP server "${connection.name}"`,
    prefix: prefixOf(connection.name),
    tools: async () => entriesOf(await connection.tools(), connection, server),
    async guidance() {
      const text = await connection.use((peer) => Promise.resolve(textIn(peer.about.instructions)));
      return text && `The server's instructions for these tools: ${text.slice(0, MAX_DESCRIPTION)}`;
    },
    async known() {
      const listed = await connection.known();
      return listed && entriesOf(listed, connection, server);
    },
  }));
}

function entriesOf(listed: ServerTools, connection: Connection, server: McpServer): ToolEntry[] {
  const [key, byLists] = [
    JSON.stringify([server.includeTools, server.excludeTools]),
    made.get(listed) ?? new Map<string, ToolEntry[]>(),
  ];
  const entries = byLists.get(key) ?? newEntries(listed, connection, server);
  made.set(listed, byLists.set(key, entries));
  return entries;
}

/** A server's own limit can only give a call more time. The setting's 0 is no limit. */
function timeLimitOf({ definition }: Connection, run: Run): number {
  const usual = run.settings.get("toolTimeoutSeconds");
  return usual && Math.max(usual, definition.server.timeoutSeconds ?? 0);
}

function newEntries({ tools, hasResources }: ServerTools, connection: Connection, server: McpServer): ToolEntry[] {
  const all = [
    ...(hasResources ? resourceOperations(connection) : []),
    ...tools.map((tool) => operationOf(tool, connection)),
  ];
  const operations = [...new Map(all.map((operation) => [operation.name, operation])).values()];
  const names = toolNames(
    connection.name,
    operations.map(({ name }) => name),
  );
  // The names are made from all the tools, so that turning one off never renames another.
  const unused = new Set(tools.map(({ name }) => name).filter((name) => !isUsed(name, server)));
  return operations.flatMap((operation, index) => {
    if (unused.has(operation.name)) return [];
    const tool: Tool<Input> = {
      // That a tool only reads is the server's own claim, so policy is not told.
      prepare: (input, run) => ({
        title: `${connection.name}: ${operation.name}`,
        effects: [
          {
            kind: "other",
            description: `Calls ${operation.name} of the MCP server "${connection.name}" with ${JSON.stringify(input)}`,
          },
        ],
        timeoutSeconds: timeLimitOf(connection, run),
        execute: (context) => operation.act(input, context),
      }),
    };
    const { name, description, input, readOnly } = operation;
    return {
      data: { name: names[index] ?? name, description, input, readOnly },
      checksOwnInput: true,
      load: () => Promise.resolve(tool),
    };
  });
}

export function descriptionOf({ description, title }: ServerTool): string | undefined {
  return (textIn(description) ?? textIn(title))?.slice(0, MAX_DESCRIPTION);
}

function operationOf(tool: ServerTool, connection: Connection): Operation {
  const { name, annotations } = tool;
  const { schema, restore } = withSafeArguments(inputSchemaOf(tool.inputSchema ?? tool.input_schema));
  return {
    name,
    description: descriptionOf(tool) ?? name,
    input: schema,
    readOnly: isRecord(annotations) && annotations.readOnlyHint === true,
    async act(input, context) {
      const params = { name, arguments: restore(input) };
      return toolResultOf(
        await connection.call("tools/call", params, optionsOf(context, connection)),
        connection.workspace,
      );
    },
  };
}

function optionsOf(context: ToolContext, { name }: Connection): CallOptions {
  const { run, callId, signal, untimed = (answer) => answer } = context;
  return {
    signal,
    ask: { server: name, run, user: (question) => untimed(run.ask({ callId, ...question })) },
    onprogress: ({ message, progress, total }) => context.output(`${message ?? `${progress} of ${total ?? "?"}`}\n`),
  };
}

function resourceOperations(connection: Connection): Operation[] {
  return [
    {
      name: "list_resources",
      description: "List this server's resources.",
      input: { type: "object", properties: {} },
      readOnly: true,
      act: (_input, { signal }) => listResources(connection, signal),
    },
    {
      name: "read_resource",
      description: "Read one of this server's resources.",
      input: { type: "object", required: ["uri"], properties: { uri: { type: "string" } } },
      readOnly: true,
      act: ({ uri }, context) => readResource(connection, String(uri), optionsOf(context, connection)),
    },
  ];
}
