import type { ModelReply, ToolDefinition } from "#kernel/contracts/models";
import { readArguments } from "./loose-json.ts";
import { readAnswer } from "./markup.ts";

/** Not JSON, so the call is refused and the model is told. */
const BROKEN = "(cut off or malformed)";

export function readMarkup(reply: ModelReply, tools: ToolDefinition[]): ModelReply {
  // Text beside native calls only describes them.
  const offered = reply.calls.length ? [] : tools;
  const answer = readAnswer(reply.text, offered);
  if (!answer.text.trim() && !answer.calls.length && reply.reasoning) {
    const { calls, dialect } = readAnswer(reply.reasoning, offered);
    Object.assign(answer, { calls, dialect });
  }
  const written = (reply.finish === "stop" ? answer.calls : []).map(({ name, input }) => ({
    id: `call_${Math.random().toString(36).slice(2)}`,
    name,
    arguments: input ? JSON.stringify(input) : BROKEN,
  }));
  return {
    ...reply,
    text: answer.text,
    reasoning: (reply.reasoning ?? "") + (answer.reasoning.trim() && answer.reasoning) || undefined,
    calls: [...reply.calls, ...written],
    dialect: written.length ? answer.dialect : undefined,
  };
}

/** Arguments beyond repair stay as they are, for the toolbox to refuse. */
export function withRepairedArguments(reply: ModelReply): ModelReply {
  const calls = reply.calls.map((call) => {
    const input = readArguments(call.arguments);
    return input ? { ...call, arguments: JSON.stringify(input) } : call;
  });
  return { ...reply, calls };
}
