// For tests in which several processes share one run.
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { chunk } from "./model-server.ts";
import { isRunning } from "./processes.ts";

/** Tries `check` until it does not throw. Unlike Vitest's own, it works in a benchmark too. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(20))
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
}

/** A model's reply that the test writes word by word. `step` goes in the script. */
export function heldReply() {
  let begin;
  const begun = new Promise((resolve) => (begin = resolve));
  return {
    begun,
    step: ({ res }) => void begin(res.writeHead(200, { "content-type": "text/event-stream" })),
    write: async (content) => void (await begun).write(chunk({ content })),
    end: async () => void (await begun).end(`${chunk({}, "stop")}data: [DONE]\n\n`),
  };
}

/** The processes that have a claim on a thread of this home. */
export function holdersIn(home) {
  const threads = join(home, "threads");
  const inside = (folder) => {
    try {
      return fs.readdirSync(folder).map((name) => join(folder, name));
    } catch {
      return [];
    }
  };
  return inside(threads)
    .flatMap(inside)
    .filter((path) => path.endsWith(".lock"))
    .flatMap(inside)
    .map((claim) => /([^\\/]+)\.lock[\\/](\d+)\+\d*\+(\w+)/.exec(claim))
    .map(([, thread, pid, host]) => ({ thread, pid: Number(pid), host }));
}

export const workersIn = (home) => holdersIn(home).filter(({ host, pid }) => host === "worker" && isRunning(pid));

/** Ends the workers that a test leaves in its project. */
export function endWorkers({ home }, onEnd = onTestFinished) {
  onEnd(async () => {
    for (const { pid } of workersIn(home)) process.kill(pid, "SIGKILL");
    while (workersIn(home).length) await sleep(20);
  });
}

/** A client in this process with a host of its own, which follows a thread or begins one. */
export async function client(project, options = {}) {
  const { host, workspace } = await project.open(options);
  const sessions = await workspace.get("sessions");
  const session = options.thread
    ? sessions.open(options.thread, { attended: true })
    : sessions.create({ attended: true });
  const seen = [];
  session.onEvent((event) => seen.push(event));
  session.follow();
  return {
    host,
    workspace,
    session,
    seen,
    id: session.thread.id,
    background: await workspace.get("background"),
    /** The words that have streamed since the reply last started again. */
    words: () =>
      seen
        .slice(seen.findLastIndex(({ type }) => type === "restart") + 1)
        .flatMap(({ type, text }) => (type === "text-delta" ? text : []))
        .join(""),
    /** Sends an intent, and settles when it has taken effect. */
    deliver: (intent, id?) =>
      new Promise((resolve, reject) => session.send(intent, { id, onAccepted: resolve }).then(resolve, reject)),
    logged: (type) => session.thread.events.filter((event) => event.type === type),
  };
}

/** Every process that was started for this home, with what those have started. Linux only. */
export function processesOf(home) {
  return fs.readdirSync("/proc").flatMap((pid) => {
    try {
      const isOfHome =
        /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/environ`).includes(`SLEEPYCODE_HOME=${home}\0`);
      return isOfHome ? { pid: Number(pid), command: fs.readFileSync(`/proc/${pid}/cmdline`, "utf8") } : [];
    } catch {
      return [];
    }
  });
}
