import { type Schema, simplify } from "./schema.ts";

type Fields = Record<string, unknown>;

const UNKNOWN_TO_GEMINI = ["top_k", "min_p", "repetition_penalty", "repeat_penalty"];
const ABOVE_HIGH: unknown[] = ["xhigh", "max"];
/** What Google asks for on a call that another model made. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

export function adjust(body: Fields): Fields {
  const { tools, messages } = body as {
    tools?: { function: { parameters: Schema } }[];
    messages: { tool_calls?: Fields[] }[];
  };
  return {
    ...Object.fromEntries(Object.entries(body).filter(([key]) => !UNKNOWN_TO_GEMINI.includes(key))),
    reasoning_effort: ABOVE_HIGH.includes(body.reasoning_effort) ? "high" : body.reasoning_effort,
    tools: tools?.map((tool) => {
      const parameters = simplify(tool.function.parameters);
      // An object with no properties is refused.
      return { ...tool, function: { ...tool.function, parameters: parameters.properties ? parameters : undefined } };
    }),
    messages: messages.map((message) => {
      const [first, ...others] = message.tool_calls ?? [];
      if (!first || first.extra_content) return message;
      return { ...message, tool_calls: [{ ...first, extra_content: UNSIGNED }, ...others] };
    }),
  };
}
