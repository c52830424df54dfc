// The built client reads event streams from a real HTTP server.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { chunk, MODEL, scriptedModel, sse } from "../../../support/model-server.ts";
import { HELLO } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const TEXT = "héllo 世界 😀";
const START = chunk({ content: TEXT });
const STOP = chunk({}, "stop");
const ANSWER = `${START}${STOP}data: [DONE]\n\n`;

/** Sends one request, which `step` answers. */
async function complete(step, options = {}) {
  const server = await scriptedModel([step]);
  const { workspace } = await tempProject().open({ env: { OPENAI_BASE_URL: server.url }, flags: { maxRetries: 0 } });
  const model = await (await workspace.get("models")).open(MODEL);
  return model.complete(HELLO, { signal: new AbortController().signal, ...options });
}

const sends =
  (text, { size = Infinity, type = "text/event-stream" } = {}) =>
  async ({ res }) => {
    res.writeHead(200, { "content-type": type });
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += size) {
      res.write(bytes.subarray(at, at + size));
      // Without a pause, the client would read the pieces as one chunk.
      await sleep(1);
    }
    res.end();
  };

test.each([
  ["one byte at a time", sends(ANSWER, { size: 1 })],
  ["CRLF, one byte at a time", sends(ANSWER.replaceAll("\n", "\r\n"), { size: 1 })],
  ["CR line endings", sends((START + STOP).replaceAll("\n", "\r"))],
  ["a byte order mark", sends(`\ufeff${ANSWER}`, { size: 2 })],
  ["comments and empty events", sends(`: ping\n\ndata:\n\n${START}: error: no\n\nevent: ping\n\n${STOP}`)],
  ["other fields", sends(`id: 1\nretry: soon\nevent: message\nextra: 1\nerror\n${ANSWER}`)],
  ["no space after the colon", sends(ANSWER.replaceAll("data: ", "data:"))],
  ["data on several lines", sends(ANSWER.replace('"choices":', '"choices":\ndata: '))],
  ["no blank line after the last event", sends(START + STOP.slice(0, -1))],
  ["no line break after the last event", sends(START + STOP.trimEnd())],
  ["junk after [DONE]", sends(`${ANSWER}error: late\n\ndata: {\n\n`)],
  ["the content type of JSON", sends(ANSWER, { type: "application/json" })],
])("a stream with %s is read", async (_, step) => {
  expect(await complete(step)).toMatchObject({ text: TEXT, finish: "stop" });
});

test.each([
  sse({ error: { message: "Out of memory" } }),
  `event: error\n${sse({ error: { message: "Out of memory" } })}`,
  'error: {"message":"Out of memory"}\n\n',
  'error: {"message":"Out of memory"}\r\n\r\ndata: [DONE]\r\n\r\n',
  'error: {"message":"Out of memory"}',
])("%j fails the request after the earlier text is shown", async (event) => {
  const deltas = [];
  await expect(complete(sends(START + event), { onDelta: ({ text }) => deltas.push(text) })).rejects.toMatchObject({
    record: { code: "model.outage", details: { message: "Out of memory" } },
  });
  expect(deltas.join("")).toBe(TEXT);
});

test("a connection that drops inside an event is an interruption", async () => {
  const step = ({ res }) => void res.writeHead(200).write(START + STOP.slice(0, 20), () => res.destroy());
  await expect(complete(step)).rejects.toMatchObject({ code: "model.interrupted" });
});

test("text arrives while the stream is open, and cancelling closes the connection", async () => {
  const abort = new AbortController();
  let closed = Promise.resolve([]);
  const step = ({ res }) => {
    closed = once(res, "close");
    res.writeHead(200).write(START);
  };
  await expect(complete(step, { signal: abort.signal, onDelta: () => abort.abort() })).rejects.toMatchObject({
    name: "AbortError",
  });
  await closed;
});
