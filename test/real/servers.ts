// Real model servers on loopback, each ended with its test, and a relay that records what they send.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { freePort } from "../support/processes.ts";
import { tempFolder, writeFiles } from "../support/project.ts";

export const WINDOW = 2048;
export const GATEWAY_KEY = "sk-gateway-test-key";
const here = (name) => join(import.meta.dirname, name);

export function modelFile() {
  if (!process.env.REAL_GGUF) throw new Error("Set REAL_GGUF to a small GGUF chat model. See docs/using/providers.md.");
  return resolve(process.env.REAL_GGUF);
}

async function serve(program, args, env, readyUrl) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, HOME: tempFolder(), ...env }, detached: true });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log = (log + text).slice(-3000)));
  await once(child, "spawn");
  const ended = once(child, "exit");
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-Number(child.pid), "SIGKILL");
    await ended;
  });
  const ready = expect.poll(async () => (await fetch(readyUrl)).status, { timeout: 240_000, interval: 500 }).toBe(200);
  await Promise.race([ready, ended.then(() => expect.fail(`${program} ended:\n${log}`))]);
}

export async function llamaCpp() {
  const port = await freePort();
  const args = [
    "-m",
    modelFile(),
    "--alias",
    "small",
    "--host",
    "127.0.0.1",
    "--port",
    `${port}`,
    "-t",
    "1",
    "-np",
    "1",
  ];
  const template = ["-c", `${WINDOW}`, "--jinja", "--chat-template-file", here("hermes.jinja")];
  const url = `http://127.0.0.1:${port}`;
  await serve(process.env.LLAMA_SERVER ?? "llama-server", [...args, ...template], {}, `${url}/health`);
  return url;
}

export async function ollama() {
  const [program, folder] = [process.env.OLLAMA ?? "ollama", tempFolder()];
  const env = {
    OLLAMA_HOST: `127.0.0.1:${await freePort()}`,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_CONTEXT_LENGTH: `${WINDOW}`,
  };
  const url = `http://${env.OLLAMA_HOST}`;
  await serve(program, ["serve"], env, `${url}/api/version`);
  const template = fs.readFileSync(here("ollama.gotmpl"), "utf8");
  writeFiles(folder, { Modelfile: `FROM ${modelFile()}\nPARAMETER num_thread 1\nTEMPLATE """${template}"""\n` });
  await promisify(execFile)(program, ["create", "small"], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...env },
  });
  return url;
}

export async function liteLlm() {
  const [upstream, port, folder] = [await llamaCpp(), await freePort(), tempFolder()];
  const litellm_params = { model: "openai/small", api_base: `${upstream}/v1`, api_key: "none" };
  const model_list = [{ model_name: "small", litellm_params, model_info: { max_input_tokens: WINDOW } }];
  writeFiles(folder, { "config.yaml": { model_list, general_settings: { master_key: GATEWAY_KEY } } });
  const args = ["--config", join(folder, "config.yaml"), "--host", "127.0.0.1", "--port", `${port}`];
  // Otherwise it fetches its tables from the internet.
  const offline = {
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
    LITELLM_LOCAL_AUTOROUTER_PRESETS: "True",
    LITELLM_LOCAL_BLOG_POSTS: "True",
    LITELLM_LOCAL_POLICY_TEMPLATES: "true",
  };
  const url = `http://127.0.0.1:${port}`;
  await serve(process.env.LITELLM ?? "litellm", args, offline, `${url}/health/liveliness`);
  return url;
}

/** Passes requests on to `target`. One that offers tools gets `force.call` added or, once it holds a result, `force.answer`. */
export async function relay(target, force) {
  const exchanges = [];
  const server = createServer(async (req, res) => {
    const raw = Buffer.concat(await req.toArray()).toString();
    const sent = raw ? JSON.parse(raw) : undefined;
    const forced = sent?.tools && force[sent.messages.some(({ role }) => role === "tool") ? "answer" : "call"];
    const response = await fetch(target + req.url, {
      method: req.method,
      headers: { "content-type": "application/json", authorization: req.headers.authorization ?? "" },
      body: sent && JSON.stringify({ ...sent, ...forced }),
    });
    const [type, body] = [response.headers.get("content-type") ?? "text/plain", await response.text()];
    exchanges.push({ path: req.url, status: response.status, type, body });
    res.writeHead(response.status, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, exchanges };
}
