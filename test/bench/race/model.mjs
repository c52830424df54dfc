// A scripted model on 127.0.0.1: streaming chat completions, the Responses API and /models.
import { once } from "node:events";
import { createServer } from "node:http";

export const MODEL = "scripted";
export const CONTEXT_TOKENS = 128000;
const tokens = (bytes) => Math.ceil(bytes / 4);
export const messagesOf = (body) => body.messages ?? body.input ?? [];

const SIDE_ANSWER =
  "Summary: the user wants the failing test fixed. Some files were read. Next: carry on with the task.";
const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

/** Each encoder returns the events that carry the content, then those that close the answer. */
function chatEvents({ text, call }, id, used) {
  const base = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 1, model: MODEL };
  const chunk = (delta, reason = null) => data({ ...base, choices: [{ index: 0, delta, finish_reason: reason }] });
  const part = (fields) => chunk({ tool_calls: [{ index: 0, ...fields }] });
  const content = call
    ? [
        part({ id: `call_${id}`, type: "function", function: { name: call.name, arguments: "" } }),
        ...halves(call.arguments).map((piece) => part({ function: { arguments: piece } })),
      ]
    : halves(text).map((piece) => chunk({ content: piece }));
  const usage = { prompt_tokens: used, completion_tokens: 20, total_tokens: used + 20 };
  return [
    [chunk({ role: "assistant" }), ...content],
    [chunk({}, call ? "tool_calls" : "stop"), data({ ...base, choices: [], usage }), "data: [DONE]\n\n"],
  ];
}

function responsesEvents({ text, call }, id, used) {
  const event = (name, fields) => `event: response.${name}\n${data({ type: `response.${name}`, ...fields })}`;
  const item = call
    ? { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, ...call }
    : {
        type: "message",
        id: `msg_${id}`,
        role: "assistant",
        content: [{ type: "output_text", text, annotations: [] }],
      };
  const response = { id: `resp_${id}`, object: "response", model: MODEL };
  const usage = { input_tokens: used, output_tokens: 20, total_tokens: used + 20 };
  return [
    [
      event("created", { response }),
      event("output_item.added", {
        output_index: 0,
        item: { ...item, ...(call ? { arguments: "" } : { content: [] }) },
      }),
      ...halves(call?.arguments ?? text).map((delta) =>
        event(call ? "function_call_arguments.delta" : "output_text.delta", {
          item_id: item.id,
          output_index: 0,
          delta,
        }),
      ),
    ],
    [
      event("output_item.done", { output_index: 0, item }),
      event("completed", { response: { ...response, status: "completed", output: [item], usage } }),
    ],
  ];
}

function wholeAnswer(text, used) {
  const choices = [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }];
  return {
    id: "chatcmpl-side",
    object: "chat.completion",
    created: 1,
    model: MODEL,
    choices,
    usage: { prompt_tokens: used, completion_tokens: 20, total_tokens: used + 20 },
  };
}

/**
 * Starts the server. Each request of the main conversation takes the next step; past the end it gets "Done.".
 * A step is { read: path }, { edit: { path, from, to } }, { run: command }, { search: pattern }, { say: text }.
 * `tools` maps a step's kind to a function that returns [tool name, arguments].
 * `requests` gets { body, bytes, side, step, arrived, ended } per request, with times from performance.now().
 */
export async function startModel({ steps, tools, workspace }) {
  const requests = [];
  let next = 0;
  let opening;

  function toCall(step) {
    const [[kind, value]] = Object.entries(step);
    const [name, args] = tools[kind](value, workspace);
    return { name, arguments: JSON.stringify(args) };
  }

  // Titles, summaries and memory upkeep come without the tools, or under another system prompt.
  function isSide(body) {
    const shell = toCall({ run: "" }).name;
    if (body.tool_choice === "none" || !body.tools?.some((tool) => (tool.function ?? tool).name === shell)) return true;
    const start = JSON.stringify(body.instructions ?? messagesOf(body)[0]?.content).slice(0, 60);
    return start !== (opening ??= start);
  }

  async function handle(req, res) {
    const arrived = performance.now();
    const json = (status, value, headers) =>
      res.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    const path = req.url.split("?")[0];
    if (path.endsWith("/models"))
      return json(200, {
        object: "list",
        data: [{ id: MODEL, object: "model", owned_by: "race", context_length: CONTEXT_TOKENS }],
      });
    const encode = { "/v1/chat/completions": chatEvents, "/v1/responses": responsesEvents }[path];
    if (!encode || req.method !== "POST") return json(404, { error: { message: "Not found" } });

    const raw = Buffer.concat(await req.toArray());
    const body = JSON.parse(raw);
    const request = { body, bytes: raw.length, side: isSide(body), arrived };
    const id = requests.push(request);

    const reply = (answer) =>
      res
        .writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" })
        .end(encode(answer, id, tokens(raw.length)).flat().join(""));
    const play = (step) => reply("say" in step ? { text: step.say } : { call: toCall(step) });

    if (request.side) {
      if (body.stream) reply({ text: SIDE_ANSWER });
      else json(200, wholeAnswer(SIDE_ANSWER, tokens(raw.length)));
    } else {
      request.step = next++;
      play(steps[request.step] ?? { say: "Done." });
    }
    request.ended = performance.now();
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 120000 }, (req, res) =>
    handle(req, res).catch((error) => {
      if (error.code !== "ECONNRESET") console.error(`model server: ${error.message}`);
      res.destroy();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
