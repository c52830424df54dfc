// What stored threads cost: the built CLI, process start included, with few and with many, in turns.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { call, say, startModelServer } from "../support/model-server.ts";
import { CLI, tempProject } from "../support/project.ts";
import { median } from "./support.ts";

const [MANY, ROUNDS, LISTED] = [10_000, Number(process.env.ROUNDS ?? 21), 20];
const undos = [];
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const newProject = () =>
  tempProject({ "a.txt": "A line of a file.\n".repeat(20) }, { onEnd: (undo) => undos.push(undo) });

let script = [];
// The window holds the long thread whole, so that all of it is read, turned into a request and sent.
const model = await startModelServer(() => script.shift() ?? say("Done."), { contextWindow: 100_000_000 });

async function run(project, args) {
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: project.root,
    env: project.env({ model }),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [stdout, [status]] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
  if (status) throw new Error(`sleepycode ${args.join(" ")} ended with status ${status}.`);
  return { ms: performance.now() - started, stdout: stdout.join("") };
}

/** A project with one real thread, a turn with two calls, whose log the others are copied from. */
async function recorded() {
  const project = newProject();
  script = [
    call("read_file", { path: "a.txt" }),
    call("list_directory", { path: "." }),
    say("It is a file of twenty lines."),
  ];
  await run(project, ["--json", "What is in a.txt?"]);
  const [[path], [header, ...events]] = [project.logs(), project.events()];
  return { project, path, header, events };
}

async function withManyThreads() {
  const { project, path, header, events } = await recorded();
  for (let n = 1; n < MANY; n++) {
    const [id, at] = [`old${n}`, header.createdAt - n * 60_000];
    const copy = join(dirname(path), `${id}.jsonl`);
    fs.writeFileSync(copy, lines([{ ...header, id, createdAt: at }, ...events]));
    fs.utimesSync(copy, new Date(at), new Date(at));
    const labels = n % 10 === 0 ? { archived: true } : n % 2000 === 1 ? { pinned: true } : undefined;
    if (labels) fs.writeFileSync(join(dirname(path), `${id}.labels.json`), JSON.stringify({ version: 1, ...labels }));
  }
  return project;
}

/** Each run starts from the same log. */
async function resuming(length) {
  const { project, path, header, events } = await recorded();
  const turn = events.filter(({ type }) => type !== "choices");
  const copies = Array.from({ length: Math.ceil(length / turn.length) }, (_, n) =>
    JSON.parse(JSON.stringify(turn).replaceAll('"call_', `"call_${n}_`)),
  );
  const log = copies.flat().map((event, index) => ({ ...event, seq: index + 1 }));
  if (log.length !== length) throw new Error(`Whole turns give ${log.length} events, not ${length}.`);
  const text = lines([header, ...log]);
  return async () => {
    fs.writeFileSync(path, text);
    const result = await run(project, ["--thread", header.id, "Go on"]);
    const prompts = model.requests.at(-1).messages.filter(({ role }) => role === "user").length;
    if (prompts <= copies.length) throw new Error(`The request held ${prompts} of ${copies.length + 1} prompts.`);
    return result;
  };
}

async function compare(name, few, many, limit) {
  const times = [[], []];
  // The first round warms the caches, and is reported apart.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const side of round % 2 ? [0, 1] : [1, 0]) times[side].push((await [few, many][side]()).ms);
    model.requests.length = 0;
  }
  const [first] = times[1];
  const [low, high] = times.map((each) => each.slice(1));
  const ratio = median(high.map((ms, round) => ms / low[round]));
  const figures = `${median(low).toFixed(0)} ms, ${median(high).toFixed(0)} ms (the first: ${first.toFixed(0)})`;
  console.log(`${name}: ${figures}; ratio ${ratio.toFixed(2)}, limit ${limit}`);
  if (ratio >= limit) process.exitCode = 1;
}

try {
  const [none, full] = [newProject(), await withManyThreads()];
  const list = (project, expected) => async () => {
    const result = await run(project, ["threads", "list", "--limit", String(LISTED), "--json"]);
    if (JSON.parse(result.stdout).items.length !== expected)
      throw new Error(`The list does not hold ${expected} threads.`);
    return result;
  };
  await compare(`List the latest ${LISTED}, of none and of ${MANY}`, list(none, 0), list(full, LISTED), 1.5);
  const launchEmpty = () => {
    fs.rmSync(join(none.home, "threads"), { recursive: true, force: true });
    return run(none, ["Say hi"]);
  };
  // "No slower", with 5% for noise.
  await compare(`One task, with no threads and with ${MANY}`, launchEmpty, () => run(full, ["Say hi"]), 1.05);
  await compare(`Resume, at 10 events and at ${MANY}`, await resuming(10), await resuming(MANY), 3);
} finally {
  model.close();
  for (const undo of undos) undo();
}
