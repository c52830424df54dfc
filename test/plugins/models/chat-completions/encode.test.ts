import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "../../../../plugins/models/chat-completions/encode.ts";

test("each body of a conversation that grows, forks and shrinks is its plain JSON, and stays so afterwards", () => {
  const step = fc.record({ drop: fc.nat(2), added: fc.array(fc.string({ unit: "binary" }), { maxLength: 3 }) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
      const tools = [{ name: "é" }];
      let messages = [{ content: "system" }];
      const sent = steps.map(({ drop, added }) => {
        messages = [...messages.slice(0, messages.length - drop), ...added.map((content) => ({ content }))];
        const body = { model: "m", messages, tools, stream: true };
        return { body, parts: encode(body) };
      });
      for (const { body, parts } of sent) expect(JSON.parse(Buffer.concat(parts).toString())).toEqual(body);
    }),
    { seed: 1 },
  );
});
