// How the CPU time of recording, undoing and redoing grows with the number of files in one folder.
// An argument names another build's cli.cjs to measure.
import { execFile } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { call, MODEL, say, startModelServer } from "../support/model-server.ts";
import { CLI } from "../support/project.ts";

const SIZES = [1000, 10_000];
const cli = process.argv[2] ?? CLI;

async function measure(count) {
  const base = fs.mkdtempSync(join(tmpdir(), "sleepycode-bench-"));
  const root = join(base, "project");
  fs.mkdirSync(root);
  // The output of a long command is searched for the names of files.
  const command = `mkdir many; for n in $(seq ${count}); do echo $n > many/file$n.txt; echo many/file$n.txt; done; sleep 1`;
  const steps = [call("run_command", { command }), say("Done.")];
  const model = await startModelServer(() => steps.shift());
  const env = {
    PATH: process.env.PATH,
    HOME: base,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: "none",
    SLEEPYCODE_MODEL: MODEL,
    TIMEFORMAT: "%U %S",
  };
  const cpuSeconds = async (files, ...args) => {
    const argv = ["-c", 'time "$@" >/dev/null 2>&1', "bash", process.execPath, cli, ...args];
    const { stderr } = await promisify(execFile)("bash", argv, { cwd: root, env });
    if (fs.readdirSync(root, { recursive: true }).length !== (files && files + 1))
      throw new Error(`${args.join(" ")} did not do its work.`);
    return stderr.split(" ").reduce((sum, part) => sum + Number(part), 0);
  };
  try {
    return {
      record: await cpuSeconds(count, "-y", "Go"),
      diff: await cpuSeconds(count, "diff", "--stat"),
      undo: await cpuSeconds(0, "undo", "-y"),
      redo: await cpuSeconds(count, "redo"),
    };
  } finally {
    model.close();
    fs.rmSync(base, { recursive: true, force: true });
  }
}

const [few, many] = [await measure(SIZES[0]), await measure(SIZES[1])];
const row = (name) => ({
  [`${SIZES[0]} files, s`]: Number(few[name].toFixed(2)),
  [`${SIZES[1]} files, s`]: Number(many[name].toFixed(2)),
  ratio: Number((many[name] / few[name]).toFixed(1)),
});
console.table(Object.fromEntries(Object.keys(few).map((name) => [name, row(name)])));
