import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { needs } from "./programs.ts";

/** A zombie has ended, though in a container nothing may be there to reap it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  if (process.platform === "win32") return true;
  needs("ps");
  return /^[^Z]/.test(String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout).trim());
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
