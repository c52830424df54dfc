// A scripted model on loopback that speaks streaming chat completions.
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const MODEL = "scripted";
/** The commit message that the model drafts, unless a test gives another. */
export const DRAFTED = "Make the scripted change";

/** A step that answers with text. */
export const say = (text) => ({ text });
/** A step that makes one tool call. */
export const call = (name, input = {}) => ({ calls: [{ name, input }] });
/** A step that makes the calls of several steps at once. */
export const together = (...steps) => ({ calls: steps.flatMap((step) => step.calls) });

export const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
export const sse = (value) => `data: ${JSON.stringify(value)}\n\n`;
export const chunk = (delta, finish = null) => sse({ choices: [{ index: 0, delta, finish_reason: finish }] });

function encode({ text = "", calls = [], finish, usage }, number, bytes) {
  const parts = calls.flatMap(({ id, name, input }, index) => [
    { index, id: id ?? `call_${number}_${index}`, type: "function", function: { name, arguments: "" } },
    ...halves(typeof input === "string" ? input : JSON.stringify(input)).map((piece) => ({
      index,
      function: { arguments: piece },
    })),
  ]);
  return [
    chunk({ role: "assistant" }),
    ...(text ? halves(text).map((content) => chunk({ content })) : []),
    ...parts.map((part) => chunk({ tool_calls: [part] })),
    chunk({}, finish ?? (calls.length ? "tool_calls" : "stop")),
    sse({ choices: [], usage: usage ?? { prompt_tokens: Math.ceil(bytes / 4), completion_tokens: 20 } }),
    "data: [DONE]\n\n",
  ].join("");
}

/**
 * Each request takes the next step, and "Done." after the last. A step is `{ text, calls, finish, usage }`, or a
 * function of `{ body, req, res, json, bytes, arrived }` that returns one (perhaps later) or answers by itself.
 * A function in place of the list handles every request. `routes` answers other paths with JSON, and `endpoints`
 * are further paths that take a step. A request for a commit message takes no step: it is answered with `draft`, which
 * is a step too, and is kept in `drafts` and not in `requests`.
 */
export async function startModelServer(
  script = [],
  { routes = {}, endpoints = [], contextWindow = 128_000, draft = say(DRAFTED) } = {},
) {
  const [requests, drafts] = [[], []];
  const steps = typeof script === "function" ? [] : [...script];
  const server = createServer({ keepAliveTimeout: 120_000 }, async (req, res) => {
    const arrived = performance.now();
    const json = (status, value, headers = {}) =>
      void res.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    const path = req.url.split("?")[0];
    if (path in routes) return json(200, routes[path]);
    if (path === "/v1/models") return json(200, { data: [{ id: MODEL, context_length: contextWindow }] });
    if (path !== "/v1/chat/completions" && !endpoints.includes(path))
      return json(404, { error: { message: "Not found" } });
    const raw = await req.toArray().then(
      (parts) => Buffer.concat(parts),
      () => undefined,
    );
    if (!raw) return;
    const body = JSON.parse(raw.toString());
    const isDraft = raw.includes('"You write git commit messages.');
    const number = (isDraft ? drafts : requests).push(Object.defineProperty(body, "headers", { value: req.headers }));
    const next = isDraft ? draft : typeof script === "function" ? script : (steps.shift() ?? say("Done."));
    const step = typeof next === "function" ? await next({ body, req, res, json, bytes: raw.length, arrived }) : next;
    if (step && !res.headersSent)
      res.writeHead(200, { "content-type": "text/event-stream" }).end(encode(step, number, raw.length));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const toolResults = () =>
    requests
      .at(-1)
      .messages.filter(({ role }) => role === "tool")
      .map(({ content }) => content);
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    /** The bodies, each with its `headers`. */
    requests,
    drafts,
    add: (...more) => steps.push(...more),
    draftWith: (step) => void (draft = step),
    /** Drops the steps that no request has taken. */
    forget: () => void steps.splice(0),
    /** The text of the tool results in the last request. */
    toolResults,
    lastToolResult: () => toolResults().at(-1),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A model server that closes with the test. */
export async function scriptedModel(script?, options?) {
  const model = await startModelServer(script, options);
  onTestFinished(() => model.close());
  return model;
}

/** A message as the model got it, without the facts about the workspace that go with a thread's first one. */
export const withoutFacts = (text) => text.replace(/^<attachment label="workspace">\n.*?\n<\/attachment>\n\n/s, "");
