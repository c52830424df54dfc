import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { editorAdvice } from "../../../../plugins/vscode/ui-vscode/advice.ts";
import { REPO } from "../../../support/project.ts";

const files = ["kernel", "plugins"]
  .flatMap((top) =>
    fs.readdirSync(join(REPO, top), { recursive: true, encoding: "utf8" }).map((path) => join(top, path)),
  )
  .filter((path) => !/^plugins.\w+.(cli|acp|ui-vscode)\b|^kernel.contracts/.test(path));
const read = (ending) =>
  files.filter((path) => path.endsWith(ending)).map((path) => fs.readFileSync(join(REPO, path), "utf8"));

test("every command that the engine advises becomes a slash command that exists, or has none", () => {
  const commands = read("plugin.yaml").flatMap((text) => parse(text).contributes?.commands ?? []);
  const advised = read(".ts").flatMap((text) => text.match(/"sleepycode [a-z][^"\n]*"/g) ?? []);
  expect(advised.length).toBeGreaterThan(40);
  const wrong = advised.filter((advice) => {
    const words = `${advice.slice('"sleepycode '.length, -1)} `;
    const command = commands.findLast(({ name }) => words.startsWith(`${name} `));
    return command && (command.surfaces?.includes("slash") ?? true) !== editorAdvice(advice).startsWith('"/');
  });
  expect(wrong).toEqual([]);
});

test("no advice to give a flag of the program is left", () => {
  const lines = read(".ts").flatMap((text) => text.split("\n"));
  const flags = /sleepycode --continue|raise --|(with|or) --agent [a-z$]|[Pp]ass --model/;
  const advised = lines.filter((line) => flags.test(line)).map((line) => line.replace("${name}", "name"));
  expect(advised.length).toBeGreaterThan(3);
  expect(advised.map(editorAdvice).filter((line) => flags.test(line))).toEqual([]);
});

test("a diff is left as it is", () => {
  const diff = '@@ -1 +1 @@\n+Run "sleepycode trust".';
  expect(editorAdvice(diff)).toBe(diff);
});
