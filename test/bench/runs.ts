// Shared runs: how soon words reach a second client, 20 runs with 5 clients, and what idle clients cost. Needs Linux's /proc.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { eventually, heldReply, processesOf } from "../support/live-runs.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { tempProject } from "../support/project.ts";
import { atExit, median } from "./support.ts";

const [RUNS, CLIENTS, WORDS, IDLE_SECONDS] = [20, 5, 200, 30];
const TARGET_MS = 50;
process.setMaxListeners(RUNS + 10);
const model = await startModelServer();
const project = tempProject(
  { "a.txt": "a\n" },
  { home: { "settings.json": { systemNotifications: false } }, onEnd: atExit },
);
atExit(() => processesOf(project.home).forEach(({ pid }) => process.kill(pid, "SIGKILL")));
const words = Array.from({ length: WORDS }, (_, index) => `w${index}`);

async function startClient() {
  const options = { cwd: project.root, env: project.env({ model }), execArgv: [] };
  const child = fork(new URL("run-follower.mjs", import.meta.url), options);
  await once(child, "message");
  return { child, ask: async (...task) => (child.send(task), (await once(child, "message"))[0].value) };
}

async function speak(reply, pauseMs) {
  for (const word of words) await reply.write(`${word} `).then(() => delay(pauseMs));
  await reply.end();
}

const spread = (times) =>
  `median ${median(times).toFixed(1)} ms, 99th percentile ${times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)].toFixed(1)} ms, worst ${Math.max(...times).toFixed(1)} ms`;

const clients = await Promise.all(Array.from({ length: CLIENTS }, startClient));
{
  const [reply, [first, second]] = [heldReply(), clients];
  model.add(reply.step);
  const id = await first.ask("begin");
  await second.ask("follow", [id]);
  await delay(300);
  await speak(reply, 10);
  await delay(300);
  const [own, other] = [(await first.ask("report"))[id].times, (await second.ask("report"))[id].times];
  const lags = words.map((word) => other[word] - own[word]);
  console.log(`A word reaches the second client after the first: ${spread(lags)} (target ${TARGET_MS} ms)`);
  assert(Math.max(...lags) < TARGET_MS);
}

const [ids, replies] = [[], []];
for (let run = 0; run < RUNS; run++) {
  replies.push(heldReply());
  model.add(call("read_file", { path: "a.txt" }), replies.at(-1).step);
  const { stdout } = await project.run(["--detach", "Speak"], { model, onEnd: atExit });
  ids.push(stdout.split("\n")[0]);
  await replies.at(-1).begun;
}
const known = await Promise.all(clients.map(({ ask }) => ask("follow", ids)));
const listed = JSON.parse((await project.run(["runs", "--json"], { onEnd: atExit })).stdout).items;
assert.equal(listed.filter(({ status }) => status === "running").length, RUNS);

const cpuMs = (pid) =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .reduce(
      (sum, task) => sum + Number(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8").split(" ")[0]) / 1e6,
      0,
    );
const megabytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
const web = project.start(["web", "--port", "0"], { model, onEnd: atExit });
const address = new URL(await eventually(() => /http\S+/.exec(web.output.stdout)[0]));
assert((await fetch(new URL(`/api/runs${address.search}`, address))).ok);
const workers = processesOf(project.home).flatMap(({ pid, command }) => (command.includes("worker.cjs") ? pid : []));
const idle = {
  "A client that follows 20 runs": clients.map(({ child }) => child.pid),
  "A worker": workers,
  "The web server": [web.child.pid],
};
// V8 tidies its heap for a while after a process has become idle.
await delay(40_000);
const before = new Map(Object.values(idle).flatMap((pids) => pids.map((pid) => [pid, cpuMs(pid)])));
await delay(IDLE_SECONDS * 1000);
for (const [name, pids] of Object.entries(idle))
  console.log(
    `${name}, idle: ${median(pids.map((pid) => cpuMs(pid) - before.get(pid))).toFixed(1)} ms of CPU in ${IDLE_SECONDS} s, ${median(pids.map(megabytes)).toFixed(0)} MB`,
  );
web.child.kill();

await Promise.all(replies.map((reply) => speak(reply, 20)));
await eventually(() => assert(!processesOf(project.home).some(({ pid }) => workers.includes(pid))));
await delay(500);
let events = 0;
for (const [index, { ask, child }] of clients.entries()) {
  const seen = await ask("report");
  for (const [run, id] of ids.entries()) {
    const log = fs.readFileSync(
      project.logs().find((path) => path.includes(id)),
      "utf8",
    );
    const numbers = log
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line).seq ?? []);
    assert.equal(seen[id].words, `${words.join(" ")} `);
    assert.deepEqual(seen[id].numbers, numbers.slice(known[index][run]));
    events += WORDS + seen[id].numbers.length;
  }
  child.disconnect();
}
console.log(`${RUNS} runs and ${CLIENTS} clients: all ${events} words and events arrived, once and in order.`);
model.close();
