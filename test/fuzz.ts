// npm run fuzz -- [MINUTES] [PARSER...]: runs the parsers' property tests on new inputs, for MINUTES a parser.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";

const PARSERS = {
  "text-calls": ["models/model-repair/parsers", "calls come back as written|broken markup|repairing keeps"],
  "think-tags": ["models/model-repair/parsers", "a leading think block|the screen ends up"],
  commands: ["safety/permissions/segments", "however it is nested|any text"],
  "yaml-edits": ["support/config-files/edit-yaml", "an edit sets exactly"],
  log: ["engine/threads/log", "a log cut at any byte|rewinds of rewinds|any value lost"],
};
const VITEST = join(import.meta.dirname, "../node_modules/vitest/vitest.mjs");

const [minutes = "2", ...chosen] = process.argv.slice(2);
if (!(Number(minutes) > 0) || chosen.some((name) => !Object.hasOwn(PARSERS, name))) {
  console.error(`Usage: npm run fuzz -- [MINUTES] [${Object.keys(PARSERS).join(" | ")}]...`);
  process.exit(2);
}
for (const name of chosen.length ? chosen : Object.keys(PARSERS)) {
  const [file, pattern] = PARSERS[name];
  const filter = [`test/plugins/${file}.test.ts`, "-t", pattern];
  const tests = JSON.parse(execFileSync(process.execPath, [VITEST, "list", ...filter, "--json"], { encoding: "utf8" }));
  if (!tests.length) throw new Error(`No test of ${file} matches ${pattern}.`);
  console.log(`${name}: ${tests.length} properties in ${minutes} minutes`);
  const env = { ...process.env, FUZZ_MS: String(Math.ceil((Number(minutes) * 60_000) / tests.length)) };
  const { status } = spawnSync(process.execPath, [VITEST, "run", ...filter], { env, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
