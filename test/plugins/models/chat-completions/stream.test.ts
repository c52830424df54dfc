import fc from "fast-check";
import { expect, test } from "vitest";
import { payloads } from "../../../../plugins/models/chat-completions/server-events.ts";
import { readReply } from "../../../../plugins/models/chat-completions/stream.ts";
import { chunk, sse } from "../../../support/model-server.ts";

const DONE = "data: [DONE]\n\n";

function read(text, { size = 4096, type = "text/event-stream", endpoint = {} } = {}) {
  const bytes = Buffer.from(text);
  async function* body() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  return readReply(payloads({ status: 200, header: () => type, body: body() }), "p/m", endpoint, {});
}

test("calls survive any split, with or without ids and indexes", () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: "grapheme" }),
      fc.array(fc.record({ name: fc.constantFrom("a", "b"), value: fc.string({ unit: "grapheme" }) }), {
        maxLength: 3,
      }),
      fc.constantFrom("once", "never", "always", "empty"),
      fc.constantFrom("own", "none", "zero"),
      fc.constantFrom("split", "whole"),
      fc.constantFrom("\n", "\r\n"),
      fc.integer({ min: 1, max: 200 }),
      async (text, calls, ids, indexes, delivery, lineEnd, size) => {
        const deltas = calls.flatMap(({ name, value }, number) => {
          const input = JSON.stringify({ value });
          const parts = delivery === "whole" ? [input] : ["", input.slice(0, 5), input.slice(5)];
          return parts.map((part, at) => ({
            index: { own: number, zero: 0 }[indexes],
            id: { once: at ? undefined : `id${number}`, always: `id${number}`, empty: "" }[ids],
            function: { name: at ? undefined : name, arguments: part },
          }));
        });
        const events = [
          sse({ choices: [] }),
          ": waiting\n\n",
          chunk({ content: text }),
          ...deltas.map((delta) => chunk({ tool_calls: [delta] })),
          chunk({}, "stop"),
          DONE,
        ];
        const reply = await read(events.join("").replaceAll("\n", lineEnd), { size });
        expect(reply.text).toBe(text);
        expect(reply.calls.map((call) => ({ name: call.name, ...JSON.parse(call.arguments) }))).toEqual(calls);
        expect(new Set(reply.calls.map(({ id }) => id).filter(Boolean)).size).toBe(calls.length);
      },
    ),
    { seed: 3, numRuns: 300 },
  ));

test("no stream is a reply before its finish reason", async () => {
  const start =
    chunk({ content: "Hi" }) + chunk({ tool_calls: [{ index: 0, id: "c", function: { name: "a", arguments: "{}" } }] });
  const text = start + chunk({}, "tool_calls").trimEnd();
  for (let length = 0; length < text.length; length++)
    expect(await read(text.slice(0, length)).catch(() => undefined)).toBeUndefined();
  expect((await read(text)).calls).toHaveLength(1);
});

test("[DONE] alone finishes text only where the endpoint is known to omit the reason", async () => {
  const text = chunk({ content: "The cause is in the" }) + DONE;
  expect(await read(text)).toBeUndefined();
  expect(await read(text, { endpoint: { omitsFinishReason: true } })).toMatchObject({ finish: "stop" });
});

test("a reply stopped by the token limit carries no calls", async () => {
  const call = chunk({ tool_calls: [{ index: 0, function: { name: "a", arguments: "{}" } }] });
  expect(await read(call + chunk({}, "length") + chunk({}, "stop") + DONE)).toMatchObject({
    finish: "length",
    calls: [],
  });
});

test.each([sse({ error: { code: 502, message: "upstream" } }), 'error: {"message":"upstream"}\n\n'])(
  "%j is the server's error",
  async (event) => {
    const error = await read(chunk({ content: "Hi" }) + event).catch((thrown) => thrown);
    expect(JSON.stringify(error.body)).toContain("upstream");
  },
);

test("a whole answer is read from a server that does not stream", async () => {
  const usage = { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 4 };
  const whole = { choices: [{ message: { content: "Hi", reasoning: "hm" }, finish_reason: "stop" }], usage };
  expect(await read(JSON.stringify(whole), { type: "application/json" })).toMatchObject({
    text: "Hi",
    reasoning: "hm",
    usage: { input: 9, output: 2, cacheRead: 4 },
  });
});
