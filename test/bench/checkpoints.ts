// What checkpoints add in a repository of 20,000 files: the built CLI with and without them, in turns.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, MODEL, say, startModelServer } from "../support/model-server.ts";
import { CLI, writeFiles } from "../support/project.ts";
import { median } from "./support.ts";

const [FILES, ROUNDS, REPEATS, EDITS] = [20_000, Number(process.env.ROUNDS ?? 9), 5, 40];
const base = fs.mkdtempSync(join(tmpdir(), "sleepycode-bench-"));
const root = join(base, "project");
const env = { PATH: process.env.PATH, HOME: base, GIT_CONFIG_NOSYSTEM: "1" };
const git = (...args) => execFileSync("git", args, { cwd: root, env, stdio: "ignore" });
const repeated = (name, step, thinkMs = 0) => Array.from({ length: REPEATS }, (_, n) => [name, step(n), thinkMs]);
const append = (n) => call("run_command", { command: `echo x >> packages/p${n}/part${n}.js` });
/** Before some steps the model takes this long, which is not counted. */
const THINK_MS = 500;

const STEPS = [
  ["read", call("read_file", { path: "count.txt" })],
  ["first edit", call("edit_file", { path: "count.txt", old_string: "0", new_string: "1" })],
  ...Array.from({ length: EDITS }, (_, n) => [
    "edit",
    call("edit_file", { path: "count.txt", old_string: `${n + 1}`, new_string: `${n + 2}` }),
  ]),
  ["first command of a visit", call("run_command", { command: "true" }), THINK_MS],
  ...repeated("command", (n) => append(n), THINK_MS),
  ...repeated("command, from a model that answers at once", (n) => append(n + REPEATS)),
];

/** Adds the time from each reply to the next request to `times`. */
async function measure(times, flags) {
  git("checkout", "--", "count.txt", ...Array.from({ length: 2 * REPEATS }, (_, n) => `packages/p${n}/part${n}.js`));
  const home = join(base, "home");
  fs.rmSync(join(home, "checkpoints"), { recursive: true, force: true });
  let [last, step] = [0, 0];
  const model = await startModelServer(async () => {
    (times[STEPS[step - 1]?.[0] ?? "launch"] ??= []).push(performance.now() - last);
    if (STEPS[step]?.[2]) await sleep(STEPS[step][2]);
    last = performance.now();
    return STEPS[step++]?.[1] ?? say("Done.");
  });
  const settings = {
    SLEEPYCODE_HOME: home,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: "none",
    SLEEPYCODE_MODEL: MODEL,
  };
  last = performance.now();
  const [status] = await once(
    spawn(process.execPath, [CLI, "-y", ...flags, "Go"], { cwd: root, env: { ...env, ...settings }, stdio: "ignore" }),
    "close",
  );
  (times["exit, straight after a command"] ??= []).push(performance.now() - last);
  model.close();
  if (status !== 0 || fs.readFileSync(join(root, "count.txt"), "utf8") !== `${EDITS + 1}\n`)
    throw new Error("The run did not do its work.");
  if (fs.existsSync(join(home, "checkpoints/v1/blobs")) === flags.length > 0)
    throw new Error("The wrong side took checkpoints.");
}

try {
  const sources = Array.from({ length: FILES }, (_, n) => [
    `packages/p${n % 200}/part${n}.js`,
    `export const part = ${n};\n`.repeat(20),
  ]);
  writeFiles(root, { "count.txt": "0\n", ...Object.fromEntries(sources) });
  // Git rereads every file that is as new as its index, which would slow the yardstick too.
  await sleep(1100);
  git("init", "-q");
  git("add", ".");
  git("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", "commit", "-qm", "Start");

  const [on, off, statuses] = [{}, {}, []];
  for (let round = 0; round < ROUNDS; round++) {
    await measure(on, []);
    await measure(off, ["--set", 'disabledPlugins=["checkpoints","review"]']);
    for (let n = 0; n < REPEATS; n++) {
      const started = performance.now();
      git("status");
      statuses.push(performance.now() - started);
    }
  }
  const status = median(statuses);
  console.log(`${FILES} files; git status takes ${status.toFixed(1)} ms. Medians of ${ROUNDS} rounds:`);
  const row = (name) => {
    const added = median(on[name]) - median(off[name]);
    const rounded = (value, digits = 1) => Number(value.toFixed(digits));
    return [
      name,
      {
        "without, ms": rounded(median(off[name])),
        "added, ms": rounded(added),
        "in git status runs": rounded(added / status, 2),
      },
    ];
  };
  console.table(Object.fromEntries(Object.keys(on).map(row)));
} finally {
  fs.rmSync(base, { recursive: true, force: true });
}
