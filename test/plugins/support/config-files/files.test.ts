import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";

async function open(files = {}) {
  const project = tempProject(files);
  const { workspace } = await project.open();
  return { project, workspace, files: await workspace.get("config-files") };
}
const names = async (workspace, point) => (await workspace.contributions(point)).map(({ name }) => name);

test("the user's own file is trusted, and saving a stranger's file does not trust it", async () => {
  const { project, workspace, files } = await open({
    ".sleepycode/hooks/theirs.yaml": "on: prompt\nrun: touch ran\n",
    ".sleepycode/hooks/broken.yaml": "on: never\nrun: touch ran\n",
  });
  const mine = await files.create("hooks", {
    name: "mine",
    where: "workspace",
    values: { on: "prompt", action: "warn" },
  });
  await files.change("hooks", mine, { action: null, run: "echo" });
  await files.change("hooks", project.path(".sleepycode/hooks/theirs.yaml"), { description: "Seen" });
  await files.change("hooks", project.path(".sleepycode/hooks/broken.yaml"), { on: "prompt" });
  expect(await names(workspace, "hooks")).toEqual(["mine"]);
  expect(workspace.trust.trusted).toBe(false);

  await files.remove("hooks", mine);
  expect(await workspace.lapsed("hooks")).toEqual([]);
});

test("the user's change to a trusted agent lifts its old limit, unless someone else has changed the file", async () => {
  const path = ".sleepycode/agents/docs.yaml";
  const { project, workspace, files } = await open({ [path]: "prompt: Write.\nmaxSteps: 2\nmaxCost: 1\n" });
  const agent = async () => (await workspace.get("agents")).get("docs");
  await workspace.trust.grant();
  await files.change("agents", project.path(path), { maxSteps: 9 });
  expect(await agent()).toMatchObject({ maxSteps: 9 });

  project.write({ [path]: "prompt: Write.\nmaxSteps: 9\n" });
  await files.change("agents", project.path(path), { description: "Mine" });
  expect(await agent()).toMatchObject({ maxCost: 1, description: "Mine" });
});

test("a mistake names its field and changes nothing", async () => {
  const { project, files } = await open({ ".sleepycode/agents/Taken.yml": "prompt: Hi\n", "notes.yaml": "a: 1\n" });
  const create = (name, values = {}) => files.create("agents", { name, where: "workspace", values });
  const field = (name) => ({ record: { details: { fields: { [name]: expect.any(String) } } } });
  for (const name of ["taken", "Build", "../out", "", "NUL"])
    await expect(create(name), name).rejects.toMatchObject(field("name"));
  await expect(create("new", { maxSteps: 0 })).rejects.toMatchObject(field("maxSteps"));
  await expect(create("new", { prompt: "x".repeat(1 << 20) })).rejects.toThrow("1 MiB");
  await expect(files.create("tasks", { name: "new", where: "user", values: {} })).rejects.toMatchObject(
    field("prompt"),
  );
  expect(project.has(".sleepycode/agents/new.yaml")).toBe(false);
  for (const path of [project.path("notes.yaml"), `${project.path(".sleepycode/agents")}/../../notes.yaml`])
    await expect(files.remove("agents", path)).rejects.toMatchObject({ code: "usage.not-ours" });

  const both = await Promise.allSettled([create("twice", { prompt: "1" }), create("twice", { prompt: "2" })]);
  expect(both.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
});
