import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { tempProject, writeFiles } from "../../../support/project.ts";
import { agentIn, edit } from "../../safety/checkpoints/agent.ts";

/** A project without git, with one thread that edited a.txt. Commands run from a folder that stays where it is. */
async function started() {
  const project = tempProject({ "app/a.txt": "old\n" });
  const model = await scriptedModel([edit("a.txt", "old", "new")]);
  const run = (folder, ...args) => project.run(["--dir", project.path(folder), ...args], { model });
  const list = async (folder) => JSON.parse((await run(folder, "threads", "list", "--json")).stdout).items;
  await run("app", "-y", "First");
  return {
    project,
    model,
    run,
    list,
    names: async (folder) => (await list(folder)).map(({ name }) => name),
    move: (from, to) => {
      fs.mkdirSync(dirname(project.path(to)), { recursive: true });
      fs.renameSync(project.path(from), project.path(to));
    },
  };
}

test("threads follow a moved folder with their names and undo, and a copy takes none", async () => {
  const { project, model, run, names, move } = await started();
  await run("app", "threads", "rename", "Named");
  fs.cpSync(project.path("app"), project.path("copy"), { recursive: true, preserveTimestamps: true });
  move("app", "deep/renamed");
  writeFiles(project.path("app"), { "a.txt": "new\n" });
  expect(await names("copy")).toEqual([]);

  expect((await run("deep/renamed", "undo")).status).toBe(0);
  expect(["deep/renamed", "app", "copy"].map((folder) => project.read(`${folder}/a.txt`))).toEqual([
    "old\n",
    "new\n",
    "new\n",
  ]);
  await run("deep/renamed", "--continue", "Second");
  const sent = JSON.stringify(model.requests.at(-1).messages);
  expect(sent).toContain("First");
  expect(sent.match(/folder was moved from/g)).toHaveLength(1);
  expect([await names("deep/renamed"), await names("app")]).toEqual([["Named"], []]);
  expect(fs.readdirSync(project.path("deep/renamed"))).toEqual(["a.txt"]);
});

test.each(["beside", "far/away"])("a new project at the old path keeps only its own threads (%s)", async (place) => {
  const { project, run, names, move } = await started();
  move("app", place);
  writeFiles(project.path("app"), { "b.txt": "" });
  await run("app", "Unrelated");
  if (place === "beside") expect(await names("app")).toEqual(["Unrelated"]);
  expect([await names(place), await names("app")]).toEqual([["First"], ["Unrelated"]]);
});

test("a folder that is deleted and made again keeps the threads of its path", async () => {
  const { project, names } = await started();
  fs.rmSync(project.path("app"), { recursive: true });
  writeFiles(project.path("app"), { "a.txt": "old\n" });
  expect(await names("app")).toEqual(["First"]);
});

test("a folder that an earlier release used is offered its threads, but takes them from an existing folder only with a yes", async () => {
  const { project, run, list, names, move } = await started();
  const [{ id, path }] = await list("app");
  fs.rmSync(join(project.home, "folders"), { recursive: true });
  fs.rmSync(join(dirname(path), "folder.json"));
  move("app", "renamed");
  for (const args of [
    ["threads", "list"],
    ["--thread", id, "Go on"],
    ["threads", "adopt"],
  ]) {
    const { stdout, stderr } = await run("renamed", ...args);
    expect(stdout + stderr).toContain(`threads adopt ${project.path("app")}`);
  }
  expect((await run("renamed", "threads", "adopt", project.path("app"))).stdout).toContain("Moved 1 thread");
  await run("renamed", "undo");
  expect(project.read("renamed/a.txt")).toBe("old\n");

  fs.mkdirSync(project.path("other"));
  expect((await run("other", "threads", "adopt", id)).status).not.toBe(0);
  expect(await names("renamed")).toEqual(["First"]);
  await run("other", "threads", "adopt", id, "-y");
  expect([await names("other"), await names("renamed")]).toEqual([["First"], []]);
});

test("a chat whose folder is renamed while it is open says so", async () => {
  const project = tempProject();
  const agent = await agentIn(project);
  await agent.turn();
  fs.renameSync(project.root, `${project.root}-renamed`);
  await expect(agent.session.send({ kind: "prompt", text: "More" })).rejects.toThrow(/was moved or deleted/);
});
