import type { CallToolResult, Tool as ServerTool } from "@modelcontextprotocol/sdk/types.js";
import type { Tool, ToolContext, ToolData, ToolEntry, ToolGroup, ToolResult } from "#kernel/contracts/tools";
import type { Connection } from "./connection.ts";
import { blockPart, joined } from "./content.ts";
import { prefixOf, toolNames } from "./names.ts";
import type { ServerTools } from "./tool-cache.ts";
import { listResources, readResource } from "./resources.ts";

type Input = Record<string, unknown>;
type Operation = Omit<ToolData, "group"> & { act(input: Input, context: ToolContext): Promise<ToolResult> };

/** The pipeline's time limit ends a call; the SDK's own would be 60 s. */
const NO_TIMEOUT = 2 ** 31 - 1;
const MAX_DESCRIPTION = 2000;

export function groupsOf(connections: Connection[]): ToolGroup[] {
  return connections.map((connection) => ({
    name: prefixOf(connection.name).slice(0, -2),
    description: connection.definition.server.description ?? `the tools of the MCP server "${connection.name}"`,
    prefix: prefixOf(connection.name),
    tools: async () => entriesOf(await connection.tools(), connection),
    async guidance() {
      const text = await connection.use((client) => Promise.resolve(client.getInstructions()));
      return text && `The server's instructions for these tools: ${text.slice(0, MAX_DESCRIPTION)}`;
    },
    async known() {
      const listed = await connection.known();
      return listed && entriesOf(listed, connection);
    },
  }));
}

function entriesOf({ tools, hasResources }: ServerTools, connection: Connection): ToolEntry[] {
  const all = [
    ...(hasResources ? resourceOperations(connection) : []),
    ...tools.map((tool) => operationOf(tool, connection)),
  ];
  const operations = [...new Map(all.map((operation) => [operation.name, operation])).values()];
  const names = toolNames(
    connection.name,
    operations.map(({ name }) => name),
  );
  return operations.map((operation, index) => {
    const tool: Tool<Input> = {
      // That a tool only reads is the server's own claim, so policy is not told.
      prepare: (input) => ({
        title: `${connection.name}: ${operation.name}`,
        effects: [
          {
            kind: "other",
            description: `Calls ${operation.name} of the MCP server "${connection.name}" with ${JSON.stringify(input)}`,
          },
        ],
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

function operationOf({ name, description, inputSchema, annotations }: ServerTool, connection: Connection): Operation {
  return {
    name,
    description: (description ?? name).slice(0, MAX_DESCRIPTION),
    input: inputSchema,
    readOnly: annotations?.readOnlyHint,
    async act(input, context) {
      connection.calls.add(context);
      try {
        const { content, structuredContent, isError } = (await connection.use((client) =>
          client.callTool({ name, arguments: input }, undefined, {
            signal: context.signal,
            timeout: NO_TIMEOUT,
            onprogress: ({ message, progress, total }) =>
              context.output(`${message ?? `${progress} of ${total ?? "?"}`}\n`),
          }),
        )) as CallToolResult;
        const { text, images } = joined(content.map(blockPart));
        return { text: text || JSON.stringify(structuredContent) || "[No text]", images, failed: isError };
      } finally {
        connection.calls.delete(context);
      }
    },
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
      act: ({ uri }, { signal }) => readResource(connection, String(uri), signal),
    },
  ];
}
