import { recordOf } from "#kernel/api";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";
import type { Body } from "./request-body.ts";

const ESSENTIAL = ["model", "messages", "tools", "stream"];
const RENAMED: Record<string, string> = { max_tokens: "max_completion_tokens" };
/** Fields of earlier replies, which some servers need back and others refuse. */
const REPLAYED = ["reasoning_content", "reasoning_details", "thinking_blocks"];

const messagesOf = (body: Body): Body[] => body.messages as Body[];

/** The optional parameter of `body` that a refusal names. */
export function refusedParameter(error: unknown, body: Body): string | undefined {
  const { code, details } = recordOf(error);
  const { status, parameter, message = "" } = (details ?? {}) as ModelFailureDetails;
  if (code !== "model.rejected" || (status !== 400 && status !== 422)) return undefined;
  const sent = [
    ...Object.keys(body).filter((key) => !ESSENTIAL.includes(key) && body[key] !== undefined),
    ...REPLAYED.filter((key) => messagesOf(body).some((each) => key in each)),
  ];
  const words = [parameter, ...message.split(/\W+/)].map((word) =>
    word === "include_usage" ? "stream_options" : word,
  );
  return words.find((word) => word && sent.includes(word));
}

export function without(body: Body, refused: string[]): Body {
  return refused.reduce((kept, parameter) => {
    if (REPLAYED.includes(parameter))
      return { ...kept, messages: messagesOf(kept).map(({ [parameter]: _dropped, ...message }) => message) };
    const { [parameter]: value, ...rest } = kept;
    const newName = RENAMED[parameter];
    return newName ? { ...rest, [newName]: value } : rest;
  }, body);
}
