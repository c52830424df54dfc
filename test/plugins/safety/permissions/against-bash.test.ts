// Real bash is the judge of the parser. The pieces name no path, so whatever they make stays in the project.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openPolicy } from "../../../support/policy.ts";
import { tempProject } from "../../../support/project.ts";

const NOISE = [
  " ",
  " ",
  "\n",
  "\t",
  "\\",
  "\\\n",
  "'",
  '"',
  "`",
  "#",
  ";",
  "&",
  "|",
  "$",
  "(",
  ")",
  "{",
  "}",
  "<",
  ">",
  "!",
  "x",
  "=",
  "E",
];
const PAIRS = [
  ...["'", '"', "`", "\\`", '\\"'].map((quote) => [quote, quote]),
  ...["$(", "<(", "\\$("].map((start) => [start, ")"]),
  ...["${x:-", "${x#", "${x%", "${x:+"].map((start) => [start, "}"]),
  ...["E", "'E'", "-E", "\\E"].map((start) => [` <<${start}\n`, "\nE\n"]),
  ["$'", "'"],
  ['$"', '"'],
  ["$((", "))"],
  [" #", "\n"],
  [" <<< ", ""],
  ["; echo ", ""],
];

const { text } = fc.letrec((tie) => ({
  piece: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("touch marker", ";touch marker;", "$(touch marker)", "`touch marker`", "echo x"),
    fc.constantFrom(...NOISE),
    {
      weight: 2,
      arbitrary: fc.tuple(fc.constantFrom(...PAIRS), tie("text")).map(([[start, end], inner]) => start + inner + end),
    },
  ),
  text: fc.array(tie("piece"), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("")),
}));

test("nothing that a trusted echo is allowed to do makes a file", async () => {
  const project = tempProject({}, { home: { "settings.json": { trustedCommands: ["echo"] } } });
  const { workspace } = await project.open();
  const shell = await workspace.get("shell");
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 1500);
  const commands = fc.sample(text, { seed: 4, numRuns }).map((rest) => `echo ${rest}`);
  const verdicts = await (await openPolicy(project)).judgeAll(commands);
  const allowed = Object.keys(verdicts).filter((command) => verdicts[command] === "allow");
  expect(allowed.length).toBeGreaterThan(100);
  const escaped = allowed.filter((command) => {
    const [program, ...args] = shell.argv(command);
    spawnSync(program, args, { cwd: project.root, env: project.env(), stdio: ["ignore", "pipe", "pipe"] });
    const made = fs.readdirSync(project.root);
    for (const name of made) fs.rmSync(project.path(name));
    return made.length;
  });
  expect(escaped.sort((a, b) => a.length - b.length)).toEqual([]);
});
