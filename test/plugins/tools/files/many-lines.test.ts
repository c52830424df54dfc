import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

const env = { NODE_OPTIONS: "--max-old-space-size=256" };

test("a file of 4.5 million lines is read, edited, replaced and restored within a heap of 256 MB", async () => {
  const content = `first\n${"a\n".repeat(4_500_000)}  last line\n`;
  const project = tempProject({ "big.txt": content });
  const edit = (old_string, new_string, more?) =>
    call("edit_file", { path: "big.txt", old_string, new_string, ...more });
  const model = await scriptedModel([
    call("read_file", { path: "big.txt", offset: -1 }),
    edit("lost line", "x"),
    edit("a\na", "x"),
    edit("\tlast line", "\tfinal"),
    edit("a\n", "b\n", { replace_all: true }),
    call("write_file", { path: "big.txt", content: "// ... rest of the file unchanged\n" }),
    call("write_file", { path: "big.txt", content: "short\n" }),
  ]);
  expect((await project.run(["-y", "Go on"], { model, env })).status).toBe(0);
  expect(model.toolResults()).toEqual(
    [
      /^4500002\t {2}last line$/,
      /not found.*4500002\t {2}last line/s,
      /more than 100 places/,
      /at line 4500002/,
      /in 4500000 places/,
      /placeholder/,
      /Overwrote/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(project.events("tool-start")[2].effects[0]).toMatchObject({ added: 4_500_002, removed: 4_500_002 });
  expect((await project.run(["undo"], { env })).status).toBe(0);
  expect(project.read("big.txt") === content).toBe(true);
}, 120_000);

test("an edit of such a file is listed, and undone around the user's later change", async () => {
  const middle = "a\n".repeat(4_500_000);
  const project = tempProject({ "big.txt": `first\n${middle}last\n` });
  const model = await scriptedModel([call("edit_file", { path: "big.txt", old_string: "first", new_string: "1st" })]);
  await project.run(["-y", "Go on"], { model, env });
  expect((await project.run(["diff"], { env })).stdout).toContain("too many lines to compare");
  project.write({ "big.txt": `1st\n${middle}end\n` });
  expect((await project.run(["undo"], { env })).status).toBe(0);
  expect(project.read("big.txt") === `first\n${middle}end\n`).toBe(true);
}, 120_000);
