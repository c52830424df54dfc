import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

test("takes a failing test through search, read, edit and a passing run", async () => {
  const files = {
    "src/sum.mjs": "export const sum = (a, b) => a - b;\n",
    "sum.test.mjs":
      'import assert from "node:assert";\nimport { sum } from "./src/sum.mjs";\nassert.equal(sum(2, 3), 5);\nconsole.log("sum passes");\n',
  };
  const project = tempProject(files, { git: true });
  const runTest = call("run_command", { command: "node sum.test.mjs" });
  const model = await scriptedModel([
    runTest,
    call("search_text", { pattern: "const sum" }),
    call("read_file", { path: "src/sum.mjs" }),
    call("edit_file", { path: "src/sum.mjs", old_string: "a - b", new_string: "a + b" }),
    runTest,
    say("sum subtracted. It adds now, and the test passes."),
  ]);

  const run = await project.run(["-y", "Fix the failing test"], { model });

  expect(run, run.stderr).toMatchObject({ status: 0, stdout: "sum subtracted. It adds now, and the test passes.\n" });
  const [failing, found, read, , passing] = model.toolResults();
  expect(failing).toContain("AssertionError");
  expect(found).toContain("src/sum.mjs");
  expect(read).toContain("a - b");
  expect(passing).toContain("sum passes");
  expect(run.stderr).toMatch(/✓ Edit src\/sum.mjs/);
  expect(project.git("status", "--porcelain")).toBe(" M src/sum.mjs\n");
  expect(spawnSync(process.execPath, ["sum.test.mjs"], { cwd: project.root }).status).toBe(0);
});
