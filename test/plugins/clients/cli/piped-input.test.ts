import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { CLI, tempProject } from "../../../support/project.ts";

test.runIf(process.platform !== "win32")("a pipe without - gets advice, and keeps its input", async () => {
  const [project, model] = [tempProject(), await scriptedModel()];
  const script =
    'printf "one\\ntwo\\n" | while read word; do "$0" "$1" "Explain $word"; done; "$0" "$1" "No pipe" </dev/null';
  const options = { cwd: project.root, env: project.env({ model }) };
  const { stdout, stderr } = await promisify(execFile)("sh", ["-c", script, process.execPath, CLI], options);
  expect(stdout).toBe("Done.\n".repeat(3));
  expect(stderr.match(/add - after the prompt/g)).toHaveLength(2);
});

test.each([
  [["-"], "/help", []],
  [["-"], "!touch x @b.txt", []],
  [["Compare with @a.txt", "-"], "see @b.txt", ["a.txt"]],
  [["/greet @a.txt", "-"], "see @b.txt", ["a.txt"]],
])("with %j, the piped text %j is data", async (args, input, attached) => {
  const home = { "commands/greet.md": "Greet $ARGUMENTS" };
  const project = tempProject({ "a.txt": "a", "b.txt": "b" }, { home });
  const { status, stderr } = await project.run(args, { model: await scriptedModel(), input });
  const [{ text, attachments = [] }] = project.events("user");
  expect([status, text.endsWith(input), project.has("x")], stderr).toEqual([0, true, false]);
  expect(attachments.filter(({ automatic }) => !automatic).map(({ label }) => label)).toEqual(attached);
});

test.each([[["/health returns 500"]], [["--", "/hlep"]]])("%j is a prompt", async (args) => {
  const project = tempProject();
  await project.run(args, { model: await scriptedModel() });
  expect(project.events("user")[0].text).toBe(args.at(-1));
});

test("a paused run gives its reason once", async () => {
  const model = await scriptedModel([call("run_command", { command: "touch x" })]);
  const { status, stderr } = await tempProject().run(["Do it"], { model });
  expect([status, stderr.match(/needs your approval/g).length]).toEqual([3, 1]);
  expect(stderr).toContain("$ touch x");
});
