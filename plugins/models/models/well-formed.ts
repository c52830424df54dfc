import type { Message, ModelRequest } from "#kernel/contracts/models";

/** Each message is checked once. Providers also cache by message object, so the same one is returned at every step. */
const checked = new WeakMap<Message, Message>();

function wellFormedMessage(message: Message): Message {
  let result = checked.get(message);
  if (!result) {
    result = message.text.isWellFormed() ? message : { ...message, text: message.text.toWellFormed() };
    checked.set(message, result);
  }
  return result;
}

/** Cutting text can leave half of a surrogate pair, and providers reject a whole request that contains one. */
export function withWellFormedText(request: ModelRequest): ModelRequest {
  const { system, messages, gap } = request;
  return {
    ...request,
    system: system.toWellFormed(),
    messages: messages.map(wellFormedMessage),
    ...(gap && { gap: { before: gap.before.toWellFormed(), after: gap.after.toWellFormed() } }),
  };
}
