import type { Body } from "./request-body.ts";

const encoded = new WeakMap<object, Buffer>();

/** The body as JSON. Each step repeats the messages of the one before, so each of those is encoded once. */
export function encode(body: unknown): Buffer<ArrayBuffer> {
  const { messages, ...rest } = body as Body;
  if (!Array.isArray(messages)) return Buffer.from(JSON.stringify(body));
  const parts = messages.map((message: object, index) => {
    const part = encoded.get(message) ?? Buffer.from(`,${JSON.stringify(message)}`);
    encoded.set(message, part);
    return index ? part : part.subarray(1);
  });
  const start = JSON.stringify({ ...rest, messages: [] }).slice(0, -"]}".length);
  return Buffer.concat([Buffer.from(start), ...parts, Buffer.from("]}")]);
}
