// A real ntfy server on loopback, with its own folder and no upstream.
//
//   const ntfy = await startNtfy();
//   const project = tempProject({}, { home: { "settings.json": { ntfyUrl: ntfy.topicUrl } } });
//   const [{ title, click }] = await ntfy.received(1);
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { freePort } from "./processes.ts";
import { pathOf } from "./program-paths.ts";
import { needs } from "./programs.ts";
import { tempFolder, writeFiles } from "./project.ts";

const PATIENCE = { timeout: 60_000, interval: 50 };

/** With `accessControl`, only the returned `token` may publish and read. Outside a test, pass `onEnd`. */
export async function startNtfy({ topic = "runs-7Hq2mX9vLp4K", accessControl = false, onEnd = onTestFinished } = {}) {
  needs("ntfy");
  const [folder, address] = [tempFolder(onEnd), `127.0.0.1:${await freePort()}`];
  const url = `http://${address}`;
  writeFiles(folder, {
    "server.yml": {
      "listen-http": address,
      "web-root": "disable",
      "visitor-request-limit-exempt-hosts": "127.0.0.1",
      ...(accessControl && { "auth-file": join(folder, "users.db"), "auth-default-access": "deny-all" }),
    },
  });
  const env = { HOME: folder, NTFY_CONFIG_FILE: join(folder, "server.yml"), NTFY_PASSWORD: "only-for-this-test" };
  const server = spawn(pathOf("ntfy"), ["serve"], { env, stdio: "ignore" });
  const exited = once(server, "exit");
  onEnd(async () => {
    server.kill("SIGKILL");
    await exited;
  });
  await expect.poll(async () => (await fetch(`${url}/v1/health`)).ok, PATIENCE).toBe(true);

  const manage = (...args) => execFileSync(pathOf("ntfy"), args, { env, encoding: "utf8", stdio: "pipe" });
  let token;
  if (accessControl) {
    manage("user", "add", "owner");
    manage("access", "owner", topic, "read-write");
    token = /tk_\w+/.exec(manage("token", "add", "owner"))[0];
  }

  /** All that was published so far, oldest first, as a subscriber gets it. */
  async function messages() {
    const response = await fetch(`${url}/${topic}/json?poll=1`, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
    expect(response.status).toBe(200);
    const lines = (await response.text()).split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }

  return {
    url,
    topic,
    /** For the `ntfyUrl` setting. */
    topicUrl: `${url}/${topic}`,
    token,
    messages,
    /** Waits until there are at least this many messages, and returns them all. */
    async received(count) {
      await expect.poll(async () => (await messages()).length, PATIENCE).toBeGreaterThanOrEqual(count);
      return messages();
    },
  };
}
