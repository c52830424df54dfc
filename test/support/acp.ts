// The built CLI as an Agent Client Protocol server, driven by the SDK's client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { onTestFinished } from "vitest";
import { CLI } from "./project.ts";

export const choose = (optionId) => ({ outcome: { outcome: "selected", optionId } });

/** `handlers` answer the server's requests, by method. Other options are as for `project.run`. */
export async function connectClient(project, { args = [], capabilities = {}, handlers = {}, ...options } = {}) {
  const child = spawn(process.execPath, [CLI, "--server", ...args], {
    cwd: project.userFolder,
    env: project.env(options),
  });
  const closed = once(child, "close").then(([status]) => status);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  const [stdout, stderr, updates, permissions] = [[], [], [], []];
  const incoming = Readable.toWeb(child.stdout);
  child.stdout.on("data", (bytes) => stdout.push(bytes));
  child.stderr.on("data", (bytes) => stderr.push(bytes));

  const { "session/request_permission": decide = () => choose("allow"), ...others } = handlers;
  const app = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", ({ params }) => (permissions.push(params), decide(params)));
  for (const [method, handle] of Object.entries(others)) app.onRequest(method, ({ params }) => handle(params));
  const { agent } = app.connect(ndJsonStream(Writable.toWeb(child.stdin), incoming));
  const hello = await agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: capabilities,
  });

  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  const sessionOf = (sessionId, description) => ({
    ...description,
    sessionId,
    request: (method, params) => agent.request(method, { sessionId, ...params }),
    prompt: (text, ...blocks) =>
      agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...blocks] }),
    cancel: () => agent.notify("session/cancel", { sessionId }),
  });
  return {
    agent,
    hello,
    updates,
    permissions,
    of,
    /** The chunks of one kind, joined. */
    text: (kind = "agent_message_chunk") =>
      of(kind)
        .map(({ content }) => content.text)
        .join(""),
    async start(mcpServers = []) {
      const description = await agent.request("session/new", { cwd: project.root, mcpServers });
      return sessionOf(description.sessionId, description);
    },
    load: async (sessionId) =>
      sessionOf(sessionId, await agent.request("session/load", { sessionId, cwd: project.root, mcpServers: [] })),
    stdout: () => Buffer.concat(stdout).toString(),
    stderr: () => Buffer.concat(stderr).toString(),
    /** Closes the server's standard input, and gives its exit status. */
    leave: () => (child.stdin.end(), closed),
  };
}
