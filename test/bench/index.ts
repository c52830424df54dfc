// The index's speed and memory on a copy of a repository: npm run bench:index -- PATH [COPIES]. Linux only, for /proc.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { languageOf } from "../../plugins/support/grammars/file-names.ts";
import { MAX_FILE_BYTES } from "../../plugins/tools/index/reading/file-reader.ts";
import { MODEL, say, startModelServer } from "../support/model-server.ts";
import { CLI, REPO } from "../support/project.ts";
import { median } from "./support.ts";

const [source, copies] = process.argv.slice(2);
if (!source) throw new Error("Give the path of a git repository: npm run bench:index -- PATH [COPIES]");
const [ROUNDS, REPEATS, TICK_MS] = [Number(process.env.ROUNDS ?? 3), 15, 10];
const base = fs.mkdtempSync(join(tmpdir(), "sleepycode-bench-"));
const [root, home] = [join(base, "project"), join(base, "home")];
const env = { PATH: process.env.PATH, HOME: join(base, "user"), SLEEPYCODE_HOME: home };
const git = (...args) => execFileSync("git", args, { cwd: source, encoding: "utf8", maxBuffer: 1 << 28 });
const quantile = (values, share) => values.toSorted((one, other) => one - other)[Math.floor(values.length * share)];
const spread = (values) => `${median(values).toFixed(1)} ms (95th percentile ${quantile(values, 0.95).toFixed(1)})`;
const ratio = (values, floors) => (median(values) / median(floors)).toFixed(2);
const subjects = git("log", "-100", "--no-merges", "--format=%s").trim().split("\n");

const BARE_PARSE = `
  const { Parser, Language } = require("@vscode/tree-sitter-wasm"), fs = require("node:fs");
  (async () => {
    await Parser.init();
    const files = JSON.parse(fs.readFileSync(0)).map(([path, language]) => [fs.readFileSync(path, "utf8"), language]);
    const parsers = {};
    for (const language of new Set(files.map(([, each]) => each)))
      parsers[language] = new Parser().setLanguage(
        await Language.load(require.resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-" + language + ".wasm")));
    const start = performance.now();
    for (const [text, language] of files) parsers[language].parse(text).delete();
    console.log(performance.now() - start);
  })();`;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the CLI. The CPU time and the peak memory are the sums for it and its indexer. */
async function cli(args, more = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env: { ...env, ...more } });
  const [seen, start] = [new Map(), performance.now()];
  const look = (pid) => {
    const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    const megabytes = /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
    seen.set(pid, { cpu: (Number(fields[11]) + Number(fields[12])) * TICK_MS, megabytes });
  };
  const timer = setInterval(() => {
    try {
      look(child.pid);
      for (const pid of fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [])
        if (fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("indexer.cjs")) look(pid);
    } catch {
      // It ended between two reads.
    }
  }, TICK_MS);
  const [[status], out, err] = await Promise.all([
    once(child, "close"),
    child.stdout.toArray(),
    child.stderr.toArray(),
  ]);
  clearInterval(timer);
  if (status !== 0) throw new Error(err.join(""));
  const sum = (key) => [...seen.values()].reduce((total, each) => total + each[key], 0);
  return { wall: performance.now() - start, cpu: sum("cpu"), megabytes: sum("megabytes"), out: out.join("") };
}

async function withIndex(work) {
  const host = await createRequire(import.meta.url)(join(REPO, "dist/library.cjs")).startSleepyCode({ env });
  try {
    return await work(await (await host.openWorkspace(root)).get("code-index"));
  } finally {
    await host.dispose();
  }
}

const listFiles = () =>
  execFileSync(rgPath, ["--files", "--hidden", "--glob=!.git"], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: ["ignore", "pipe", "inherit"],
  });

async function pathsSearchable(word) {
  const [ours, floors] = [[], []];
  for (let round = 0; round < REPEATS; round++) {
    fs.rmSync(home, { recursive: true, force: true });
    floors.push(await timed(listFiles));
    await withIndex(async (index) =>
      ours.push(
        await timed(async () => {
          index.refresh().catch(() => undefined);
          while (!(await index.search(word)).length) await new Promise((resolve) => setTimeout(resolve, 1));
        }),
      ),
    );
  }
  console.log(`paths searchable: ${spread(ours)}; rg --files ${spread(floors)}; ratio ${ratio(ours, floors)}`);
}

async function symbolsComplete(parsed) {
  const [runs, floors] = [[], []];
  const input = JSON.stringify(parsed.map((path) => [join(root, path), languageOf(path)]));
  for (let round = 0; round < ROUNDS; round++) {
    floors.push(Number(execFileSync(process.execPath, ["-e", BARE_PARSE], { cwd: REPO, input })));
    runs.push(await cli(["index", "rebuild", "--json"]));
  }
  const [cpu, wall] = [runs.map((each) => each.cpu), runs.map((each) => Math.round(each.wall))];
  console.log(`${JSON.parse(runs[0].out).summary}; ${parsed.length} files parsed`);
  console.log(
    `complete: ${wall.join(", ")} ms; bare parse ${floors.map(Math.round).join(", ")} ms; ratio ${ratio(wall, floors)}, and ${ratio(cpu, floors)} in CPU time`,
  );
  console.log(`peak memory, both processes: ${Math.round(Math.max(...runs.map((each) => each.megabytes)))} MB`);
  return median(cpu);
}

function latencies(paths) {
  return withIndex(async (index) => {
    const [queries, refreshes] = [[], []];
    for (const subject of subjects) queries.push(await timed(() => index.search(subject)));
    for (const [at, path] of paths.entries()) {
      // A word that no repository has, and that no earlier round wrote.
      const word = `zq${Date.now()}${at}`;
      fs.appendFileSync(join(root, path), `\n// ${word}\n`);
      refreshes.push(await timed(() => index.refresh([path])));
      if (!(await index.search(word)).some((hit) => hit.path === path)) throw new Error(`${path} was missed.`);
    }
    console.log(`query: ${spread(queries)}; the first, which opens the store, ${queries[0].toFixed(0)} ms`);
    console.log(
      `one-file refresh: ${spread(refreshes.slice(1))}; the first, which starts the indexer, ${refreshes[0].toFixed(0)} ms`,
    );
    console.log(`refresh of everything, with no change: ${(await timed(() => index.refresh())).toFixed(0)} ms`);
  });
}

async function oneShot() {
  let arrived = 0;
  const model = await startModelServer(() => ((arrived = performance.now()), say("Done.")));
  const connection = { OPENAI_BASE_URL: model.url, SLEEPYCODE_MODEL: MODEL };
  const cases = [
    { name: "plugin disabled", flags: ["--set", 'disabledPlugins=["index"]'] },
    { name: "no index yet", more: { SLEEPYCODE_HOME: join(base, "other-home") } },
    { name: "stored index" },
  ].map((each) => ({ flags: [], more: {}, ...each, waits: [], peaks: [] }));
  for (const subject of subjects.slice(0, REPEATS))
    for (const { flags, more, waits, peaks } of cases) {
      const start = performance.now();
      peaks.push((await cli([...flags, `Do this: ${subject}`], { ...connection, ...more })).megabytes);
      waits.push(arrived - start);
    }
  model.close();
  for (const { name, waits, peaks } of cases)
    console.log(`launch to first request, ${name}: ${spread(waits)}, ${Math.round(median(peaks))} MB`);
}

try {
  const tracked = git("ls-files", "-z")
    .split("\0")
    .filter((path) => path && fs.lstatSync(join(source, path)).isFile());
  const copyTo = (folder) => {
    for (const path of tracked) {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      fs.copyFileSync(join(source, path), join(folder, path));
    }
  };
  copyTo(root);
  const parsed = listFiles()
    .split("\n")
    .filter((path) => languageOf(path) && fs.statSync(join(root, path)).size <= MAX_FILE_BYTES);
  const sample = parsed.toSorted().filter((_, at) => at % Math.ceil(parsed.length / 40) === 0);
  await pathsSearchable(parsed[0]);
  const single = await symbolsComplete(parsed);
  await latencies(sample);
  await oneShot();
  if (copies) {
    for (let copy = 1; copy < Number(copies); copy++) copyTo(join(root, `copy${copy}`));
    const { cpu, megabytes, out } = await cli(["index", "rebuild", "--json"]);
    console.log(
      `\n${JSON.parse(out).summary}: CPU ${cpu} ms, ${(cpu / single).toFixed(1)} times; ${Math.round(megabytes)} MB`,
    );
    await latencies(sample);
  }
} finally {
  fs.rmSync(base, { recursive: true, force: true });
}
