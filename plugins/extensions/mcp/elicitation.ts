import type { ElicitRequest, ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import type { ServerContext } from "./server-context.ts";

type Field = ElicitRequestFormParams["requestedSchema"]["properties"][string];
type Content = NonNullable<ElicitResult["content"]>;

const [ANSWER, DECLINE, SKIP] = ["Continue", "Decline", "Skip"];

function choicesOf(field: Field): string[] {
  if (field.type === "boolean") return ["yes", "no"];
  if ("oneOf" in field) return field.oneOf.map((choice) => choice.const);
  return "enum" in field ? field.enum : [];
}

function valueOf(text: string, field: Field): Content[string] {
  if (field.type === "boolean") return /^(y|true)/i.test(text);
  if (field.type === "array") return text.split(/\s*,\s*/);
  return field.type === "string" ? text : Number(text);
}

/** Shows a server's form, one field at a time. With no user to ask, it is declined. */
export async function elicit(params: ElicitRequest["params"], { calls, name }: ServerContext): Promise<ElicitResult> {
  const call = [...calls].at(-1);
  if (!call || params.mode === "url") return { action: "decline" };
  const ask = (question: string, options: string[]): Promise<string | undefined> =>
    call.run.ask({ callId: call.callId, question, options });
  if ((await ask(`MCP server "${name}" asks: ${params.message}`, [ANSWER, DECLINE])) !== ANSWER)
    return { action: "decline" };

  const { properties, required = [] } = params.requestedSchema;
  const content: Content = {};
  for (const [key, field] of Object.entries(properties)) {
    const mayBeLeft = field.default !== undefined || !required.includes(key);
    const initial = field.default === undefined ? "" : `(by default ${String(field.default)})`;
    const question = [`${field.title ?? key}:`, field.description, initial].filter(Boolean).join(" ");
    const answer = await ask(question, [...choicesOf(field), ...(mayBeLeft ? [SKIP] : [])]);
    if (answer === undefined) return { action: "cancel" };
    if (answer !== SKIP || !mayBeLeft) content[key] = valueOf(answer.trim(), field);
  }
  return { action: "accept", content };
}
