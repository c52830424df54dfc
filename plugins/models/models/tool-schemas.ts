import type { ToolDefinition } from "#kernel/contracts/models";

type Schema = Record<string, unknown>;

const made = new WeakMap<ToolDefinition[], ToolDefinition[]>();

/**
 * Rewrites what is valid JSON Schema, and common in MCP servers, but makes OpenAI or Anthropic refuse the whole request.
 * The pipeline still checks each call against the schema as it was given.
 */
export function withPortableSchemas(tools: ToolDefinition[]): ToolDefinition[] {
  const portable = made.get(tools) ?? tools.map((tool) => ({ ...tool, input: asOneObject(withItems(tool.input)) }));
  made.set(tools, portable);
  return portable;
}

function withItems(schema: Schema): Schema {
  const addItems = (_key: string, node: Schema | null): unknown =>
    node?.type && !node.items && [node.type].flat().includes("array") ? { ...node, items: {} } : node;
  return JSON.parse(JSON.stringify(schema), addItems) as Schema;
}

/** The top level must be an object with properties, and no choice. It takes the properties of every alternative. */
function asOneObject({ oneOf, anyOf, allOf, enum: _enum, not: _not, ...schema }: Schema): Schema {
  const parts = [oneOf, anyOf, allOf, schema].flat() as (Schema | undefined)[];
  const properties = Object.assign({}, ...parts.map((part) => part?.properties)) as Schema;
  return { ...schema, type: "object", properties };
}
