import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../support/model-server.ts";
import { tempProject, writeFiles } from "../../support/project.ts";

const edit = (path) => call("write_file", { path, content: "new\n" });

test("the list has the parked runs, task runs and checkouts of all folders, and follows them", async () => {
  const project = tempProject(
    { ".sleepycode/tasks/tidy.yaml": "prompt: Tidy up\nevery: 1d\napproval: auto-edits\n" },
    { git: true },
  );
  const other = join(project.userFolder, "other");
  writeFiles(other, { "a.txt": "a\n" });
  await project.run(["trust", "-y"]);
  const { host, workspace } = await project.open();
  const runs = await host.get("run-list");
  expect(await runs.list()).toEqual([]);
  let seen = [];
  const stop = runs.watch(async () => (seen = await runs.list()));
  const sees = (expected) => expect.poll(() => seen, { timeout: 20_000 }).toMatchObject(expected);

  const model = await scriptedModel([
    say("Hello."),
    edit("b.txt"),
    edit("c.txt"),
    say("Tidied."),
    edit("d.txt"),
    say("Made."),
  ]);
  await project.run(["Say hello"], { model });
  expect((await project.run(["--dir", other, "Write b"], { model })).status).toBe(3);
  // A damaged log hides nothing.
  project.writeHome({ "threads/damaged/a.jsonl": '{"type":"run-start"\n', "threads/damaged/b.jsonl/x": "" });
  const parked = {
    name: "Write b",
    folder: other,
    status: "waiting",
    step: expect.stringMatching(/^Needs approval: .*b\.txt/),
  };
  await sees([parked]);

  await project.run(["tasks", "run", "tidy"], { model });
  const task = { name: "tidy", folder: project.root, status: "review", step: "Tidied.", task: { name: "tidy" } };
  await sees([parked, task]);

  const worktrees = await workspace.get("worktrees");
  const checkout = await worktrees.create("own", { isolated: true });
  await project.run(["--dir", checkout.folder, "-y", "Write d"], { model });
  await sees([parked, { name: "Write d", folder: project.root, branch: "sleepycode/own", status: "review" }, task]);

  const opened = await Promise.all(seen.map(({ id }) => runs.openWorkspaceOf(id)));
  expect(opened.map(({ root, configRoot, trust }) => [root, configRoot, trust.trusted])).toEqual([
    [other, other, false],
    [checkout.folder, project.root, true],
    [project.root, project.root, true],
  ]);
  await expect(runs.openWorkspaceOf("../nothing")).rejects.toMatchObject({ code: "usage.unknown-thread" });

  await runs.dismiss(seen[0].id);
  await worktrees.commitAll("own", "Add d");
  await worktrees.merge("own");
  await sees([task]);
  await project.run(["tasks", "discard", "tidy", "-y"]);
  await sees([]);
  stop();
  expect(fs.existsSync(join(other, "b.txt"))).toBe(false);
});
