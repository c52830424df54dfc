// Advice is data, so that each client can show it in its own way. These checks cover the messages that no test provokes.
import fs from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { readBuiltIns } from "../scripts/built-ins.ts";
import { REPO } from "./support/project.ts";

const { manifests } = await readBuiltIns();
const commands = manifests.flatMap(({ contributes }) => contributes?.commands ?? []).map(({ name }) => name);
const sources = ["kernel", "plugins"]
  .flatMap((top) =>
    fs.readdirSync(join(REPO, top), { recursive: true, encoding: "utf8" }).map((path) => join(top, path)),
  )
  .filter((path) => /\.tsx?$/.test(path) && !path.includes(`${sep}generated${sep}`))
  .map((path) => [
    path.replaceAll(sep, "/"),
    fs.readFileSync(join(REPO, path), "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, ""),
  ]);

test("every action names a command that exists", () => {
  const actions = sources.flatMap(([path, text]) =>
    [...text.matchAll(/\blabel: [^\n]*\s*command: \["(\w[\w-]*)"(?:, "([\w-]+)"|(, ))?/g)].map(
      ([, name, second, computed]) => ({
        path,
        name,
        second,
        computed,
      }),
    ),
  );
  expect(actions.length).toBeGreaterThan(60);
  const exists = ({ name, second, computed }) =>
    commands.some((each) => each === name || each === `${name} ${second}` || (computed && each.startsWith(`${name} `)));
  expect(actions.filter((action) => !exists(action))).toEqual([]);
});

test("only the terminal's own plugin, and what writes scripts for a terminal, names a shell command", () => {
  const names = new Set(commands.map((name) => name.split(" ")[0]));
  const advice = new RegExp(`sleepycode (?:--?[a-z]|(?:${[...names].join("|")})\\b).*`, "g");
  const found = sources
    .filter(([path]) => !/^plugins\/clients\/cli\/|task-export\/remote-targets/.test(path))
    .flatMap(([path, text]) => (text.match(advice) ?? []).map((line) => `${path}: ${line}`));
  expect(found).toEqual([]);
});
