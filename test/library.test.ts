import { execFile } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "./support/model-server.ts";
import { REPO, tempProject } from "./support/project.ts";

const EXAMPLE = /```js\n([\s\S]*?)```/.exec(fs.readFileSync(join(REPO, "docs/extending/library.md"), "utf8"))[1];

function consumer(files) {
  const project = tempProject(files);
  fs.mkdirSync(project.path("node_modules"));
  fs.symlinkSync(REPO, project.path("node_modules/sleepycode"), "junction");
  const node = (args, options?) =>
    promisify(execFile)(process.execPath, args, { cwd: project.root, env: project.env(options) });
  return { project, node };
}

test("the manual's example runs a prompt, reads its events and decides approvals", async () => {
  const { project, node } = consumer({ "example.mjs": EXAMPLE });
  const model = await scriptedModel([
    call("write_file", { path: "CHANGES.md", content: "1" }),
    call("run_command", { command: "touch ran" }),
    say("Added."),
  ]);
  expect((await node(["example.mjs"], { model })).stdout).toBe("Create CHANGES.md\ndone Added.\n");
  expect([project.has("CHANGES.md"), project.has("ran")]).toEqual([true, false]);
});

test("the types accept the example and the starter plugin, and refuse a misuse", async () => {
  const compilerOptions = {
    strict: true,
    checkJs: true,
    noEmit: true,
    module: "nodenext",
    types: ["node"],
    typeRoots: [join(REPO, "node_modules/@types")],
  };
  const { project, node } = consumer({
    "example.mjs": EXAMPLE,
    "wrong.mts":
      'import type { Tool } from "sleepycode";\nexport const tool: Tool = { prepare: () => ({ title: "" }) };\n',
    "tsconfig.json": { compilerOptions, files: ["example.mjs", "wrong.mts", ".sleepycode/plugins/words/index.mjs"] },
  });
  await project.run(["plugins", "new", "words"]);
  const { stdout } = await node([join(REPO, "node_modules/typescript/bin/tsc"), "--pretty", "false"]).catch(
    (error) => error,
  );
  expect(stdout.match(/^\S+(?=\(\d)/gm), stdout).toEqual(["wrong.mts"]);
});
