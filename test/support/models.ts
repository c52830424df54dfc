// Helpers for tests of providers and middleware.
import { chunk } from "./model-server.ts";

export const HELLO = { system: "Be brief.", messages: [{ role: "user", text: "Hello" }], tools: [] };

/** A step that answers with an HTTP error. */
export const refuse =
  (status, error, headers?) =>
  ({ json }) =>
    json(status, { error }, headers);

/** A step that sends these deltas and, with no `finish`, leaves the stream open. */
export const streamOf =
  (deltas, finish?) =>
  ({ res }) => {
    res.writeHead(200, { "content-type": "text/event-stream" }).write(deltas.map((delta) => chunk(delta)).join(""));
    if (finish) res.end(`${chunk({}, finish)}data: [DONE]\n\n`);
  };

/** Sends one request to a model of an open workspace, outside any run. */
export async function ask(workspace, name?, request = HELLO) {
  const model = await (await workspace.get("models")).open(name);
  return model.complete(request, { signal: new AbortController().signal });
}

/** Runs a slash command. `answers` are given to its questions in order. */
export async function slash(workspace, line, { session, answers = [], dialogs: own = {} } = {}) {
  const answer = async () => answers.shift();
  const dialogs = {
    interactive: answers.length > 0,
    confirm: answer,
    pick: answer,
    input: answer,
    inform() {},
    progress() {},
    ...own,
  };
  const input = { workspace, session: async () => session, dialogs, signal: new AbortController().signal };
  return (await workspace.get("commands")).runSlash(line, input);
}

export const noticesOf = (project) => project.events("notice").map(({ text }) => text);
