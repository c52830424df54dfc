// Isolation, installs, workspaces, and one watched run of one agent.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { agents } from "./agents.mjs";
import { startModel } from "./model.mjs";

const PEERS = resolve(process.env.RACE_PEERS || join(tmpdir(), "sleepycode-race-peers"));
const PROMPT = "Fix the failing test in this project.";
const running = new Set();
let scratch;

export const MB = 1e6;
export const range = (n) => Array.from({ length: n }, (_, i) => i);

function quit(message) {
  console.error(message);
  process.exit(2);
}

export function readOptions(options) {
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return quit(`${error.message}. Options: --${Object.keys(options).join(" --")}`);
  }
}

export function count(options, name) {
  if (!/^[1-9]\d*$/.test(options[name])) quit(`--${name} needs a whole number above 0`);
  return Number(options[name]);
}

function named(list) {
  return (list?.split(",") ?? Object.keys(agents)).map((name) =>
    Object.hasOwn(agents, name)
      ? { name, ...agents[name] }
      : quit(`Unknown agent "${name}". Known: ${Object.keys(agents).join(", ")}`),
  );
}

function tempFolder(prefix) {
  if (!scratch) {
    scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "race-")));
    process.on("exit", () => {
      for (const stop of running) stop();
      fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    });
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
  }
  return fs.mkdtempSync(join(scratch, `${prefix}-`));
}

export function install(list) {
  for (const { name, install: spec, postinstall } of named(list).filter((agent) => agent.install)) {
    const folder = join(PEERS, name);
    console.error(`${name}: installing ${spec}`);
    fs.mkdirSync(folder, { recursive: true });
    execFileSync(
      "npm",
      [
        "install",
        "--prefix",
        folder,
        "--save-exact",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--loglevel=error",
        spec,
      ],
      { stdio: "inherit" },
    );
    if (!postinstall) continue;
    const [file, ...args] = [...(namespace() ?? []), process.execPath, join(folder, "node_modules", postinstall)];
    execFileSync(file, args, { stdio: "inherit", env: { PATH: process.env.PATH, HOME: tempFolder("home") } });
  }
}

/** The command prefix that gives a program a network with nothing but loopback, if this machine allows one. */
function namespace() {
  const enter = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
  return ["-n", "-rn"]
    .map((flags) => ["unshare", flags, ...enter])
    .find(([file, ...args]) => spawnSync(file, [...args, "true"]).status === 0);
}

/** Restarts this script inside a loopback-only namespace, then returns the agents that can run. */
export async function prepare(list) {
  const wanted = named(list);
  const isolated = Boolean(process.env.RACE_ISOLATED);
  const prefix = !isolated && namespace();
  if (prefix) {
    const child = spawn(
      prefix[0],
      [...prefix.slice(1), process.execPath, ...process.execArgv, ...process.argv.slice(1)],
      {
        stdio: "inherit",
        env: { ...process.env, RACE_ISOLATED: "1" },
      },
    );
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
    process.exit(await new Promise((done) => child.on("exit", (code) => done(code ?? 1))));
  }
  const ready = wanted.flatMap((agent) => {
    const skip = (why) => (console.error(`${agent.name}: skipped, ${why}`), []);
    const folder = agent.install ? join(PEERS, agent.name, "node_modules") : agent.folder;
    const places = agent.install
      ? [join(folder, ".bin")]
      : agent.bin.includes("/")
        ? ["."]
        : process.env.PATH.split(delimiter);
    const command = places.map((place) => resolve(place, agent.bin)).find((path) => fs.existsSync(path));
    if (!command)
      return skip(
        agent.install
          ? "not installed (npm run bench:race -- --install)"
          : `${agent.bin} not found (set SLEEPYCODE_BIN)`,
      );
    if (agent.install && !isolated) return skip("no network namespace is available (see docs/speed.md)");
    const node =
      agent.node > parseInt(process.versions.node) ? join(PEERS, `node${agent.node}`, "bin", "node") : process.execPath;
    if (!fs.existsSync(node)) return skip(`needs Node ${agent.node} (see docs/speed.md)`);
    return { ...agent, command, folder: folder ?? fs.realpathSync(command), node, home: tempFolder("home") };
  });
  return ready.length ? ready : quit("No agent to run.");
}

function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(
      join(root, path),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
}

/** A committed git repository that holds `files`. */
export function makeWorkspace(files) {
  const root = tempFolder("repo");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=race", "-c", "user.email=race@example.invalid", "-c", "gc.auto=0", ...args], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" },
    });
  writeFiles(root, files);
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("commit", "-q", "-m", "Start");
  return {
    root,
    write: (more) => writeFiles(root, more),
    has: (path) => fs.existsSync(join(root, path)),
    read: (path) => (fs.existsSync(join(root, path)) ? fs.readFileSync(join(root, path)) : Buffer.alloc(0)),
  };
}

function attempt(action, fallback) {
  try {
    return action();
  } catch {
    return fallback; // the process has gone, or there is no /proc
  }
}

/** A process and its descendants: { pid, born, rss }. */
function processTree(pid) {
  return attempt(() => {
    const stat = fs
      .readFileSync(`/proc/${pid}/stat`, "latin1")
      .replace(/^.*\) /s, "")
      .split(" ");
    const forkedOnly = stat[6] & 0x40; // not yet exec'd, so its pages are still the parent's
    const rss = forkedOnly
      ? 0
      : 1024 * (/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "latin1"))?.[1] ?? 0);
    const children = fs
      .readdirSync(`/proc/${pid}/task`)
      .flatMap((task) =>
        attempt(() => fs.readFileSync(`/proc/${pid}/task/${task}/children`, "latin1").match(/\d+/g) ?? [], []),
      );
    return [{ pid, born: stat[19], rss }, ...children.map(Number).flatMap(processTree)];
  }, []);
}

/** Runs one agent against one script. `main` is the requests that took a step; `memory` is samples in bytes. */
export async function run(agent, workspace, steps, seconds) {
  const model = await startModel({ steps, tools: agent.tools, workspace: workspace.root });
  const {
    args,
    env,
    files = {},
  } = agent.launch({ url: model.url, home: agent.home, workspace: workspace.root, prompt: PROMPT });
  writeFiles(agent.home, files);
  const temp = tempFolder("tmp");
  const [file, ...rest] = /\.[cm]?js$/.test(agent.command)
    ? [agent.node, agent.command, ...args]
    : [agent.command, ...args];
  const result = { workspace, output: "", memory: [], timedOut: false, started: performance.now() };
  const child = spawn(file, rest, {
    cwd: workspace.root,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      PATH: dirname(agent.node) + delimiter + process.env.PATH,
      HOME: agent.home,
      TMPDIR: temp,
      PWD: workspace.root,
      LANG: "C.UTF-8",
      NO_COLOR: "1",
      DO_NOT_TRACK: "1",
      ...env,
    },
  });
  const keep = (text) => (result.output = (result.output + text).slice(-4000));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => keep(chunk.subarray(-4000)));

  const seen = new Map();
  function sample() {
    const tree = processTree(child.pid);
    for (const { pid, born } of tree) seen.set(pid, born);
    result.memory.push(tree.reduce((sum, { rss }) => sum + rss, 0));
  }
  function stop() {
    attempt(() => process.kill(-Number(child.pid), "SIGKILL"));
    for (const [pid, born] of seen) if (processTree(pid)[0]?.born === born) attempt(() => process.kill(pid, "SIGKILL"));
  }
  running.add(stop);
  const sampler = setInterval(sample, 20);
  const deadline = setTimeout(() => ((result.timedOut = true), stop()), seconds * 1000);
  result.code = await new Promise((done) =>
    child.on("exit", (code, signal) => done(code ?? signal)).on("error", (error) => done(error.code)),
  );
  result.wall = performance.now() - result.started;

  clearInterval(sampler);
  clearTimeout(deadline);
  stop();
  running.delete(stop);
  model.close();
  fs.rmSync(temp, { recursive: true, force: true, maxRetries: 5 });
  return Object.assign(result, { requests: model.requests, main: model.requests.filter((request) => !request.side) });
}

export const peakMemory = (result) => Math.max(0, ...result.memory);
export const ending = (result) => (result.timedOut ? "timed out" : `exit ${result.code}`);

/** With RACE_LOGS set to a folder, keeps a run's requests and the end of its output there. */
export function keepLog(name, { code, timedOut, started, output, requests }) {
  if (process.env.RACE_LOGS)
    writeFiles(process.env.RACE_LOGS, { [`${name}.json`]: { code, timedOut, started, output, requests } });
}

export function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)].map(line).join("\n");
}
