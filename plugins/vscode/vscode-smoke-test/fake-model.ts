import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface FakeModel {
  url: string;
  close(): void;
}

/** A model on loopback that makes one call, and then repeats its result. */
export async function startFakeModel(tool: string, input: object): Promise<FakeModel> {
  const answer = (body: string): string => {
    const last = (JSON.parse(body) as { messages: { role: string; content: string }[] }).messages.findLast(
      ({ role }) => role === "tool",
    );
    const call = {
      index: 0,
      id: "call_1",
      type: "function",
      function: { name: tool, arguments: JSON.stringify(input) },
    };
    const choice = last
      ? { delta: { content: last.content }, finish_reason: "stop" }
      : { delta: { tool_calls: [call] }, finish_reason: "tool_calls" };
    return `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`;
  };
  const server = createServer((request, response) => {
    text(request)
      .then(answer)
      .then(
        (events) => response.writeHead(200, { "content-type": "text/event-stream" }).end(events),
        () => response.writeHead(404).end(),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
