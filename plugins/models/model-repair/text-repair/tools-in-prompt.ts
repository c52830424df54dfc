import type { Message, ModelRequest } from "#kernel/contracts/models";
import { readArguments } from "./loose-json.ts";

/** The request in the Hermes format, for a server that takes no tool definitions. */
export function withToolsInPrompt({ system, messages, tools }: ModelRequest): ModelRequest {
  const definitions = tools.map(({ name, description, input }) =>
    JSON.stringify({ name, description, parameters: input }),
  );
  const guide = `You can call these tools:\n${definitions.join("\n")}\nTo call one, write this, outside any code fence, and stop:\n<tool_call>\n{"name": "NAME", "arguments": {...}}\n</tool_call>`;
  const plain: Message[] = [];
  for (const message of messages.map(asText)) {
    const last = plain.at(-1);
    // Templates without tools mostly insist that the two roles take turns.
    if (last?.role === "user" && message.role === "user") {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      plain[plain.length - 1] = { role: "user", text: `${last.text}\n${message.text}`, images };
    } else plain.push(message);
  }
  return { system: `${system}\n\n${guide}`, messages: plain, tools: [] };
}

function asText(message: Message): Message {
  if (message.role === "user") return message;
  if (message.role === "tool")
    return { role: "user", text: `<tool_response>\n${message.text}\n</tool_response>`, images: message.images };
  const calls = message.calls.map(
    (call) =>
      `<tool_call>\n${JSON.stringify({ name: call.name, arguments: readArguments(call.arguments) ?? {} })}\n</tool_call>`,
  );
  return { role: "assistant", text: [message.text, ...calls].filter(Boolean).join("\n"), calls: [] };
}
