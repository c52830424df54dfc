// A client that we did not write.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { CLI, REPO, tempProject } from "../../../support/project.ts";

const edit = call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });

function acpxIn(project, model) {
  const start = [join(REPO, "node_modules/acpx/dist/cli.js"), "--agent", `'${process.execPath}' '${CLI}' --server`];
  return (...args) =>
    promisify(execFile)(process.execPath, [...start, ...args], { cwd: project.root, env: project.env({ model }) });
}

test("acpx has a file read and edited through its own file methods", async () => {
  const project = tempProject({ "a.txt": "one\n" });
  const model = await scriptedModel([call("read_file", { path: "a.txt" }), edit, say("Changed it.")]);
  const { stdout } = await acpxIn(project, model)("--approve-all", "exec", "Change it");
  expect(stdout).toMatch(/fs\/write_text_file[^]*Changed it\.[^]*end_turn/);
  expect(project.read("a.txt")).toBe("two\n");
});

test("acpx's refusal leaves the file alone", async () => {
  const project = tempProject({ "a.txt": "one\n" });
  const model = await scriptedModel([edit, say("Left it.")]);
  const { stdout } = await acpxIn(project, model)("--deny-all", "exec", "Change it").catch((error) => error);
  expect(stdout).toContain("Left it.");
  expect(model.lastToolResult()).toMatch(/rejected/i);
  expect(project.read("a.txt")).toBe("one\n");
});
