// Reviewing a run: while its task runs again, and when it worked in the user's own folder.
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { withTasks } from "./support.ts";

const write = (path, content = "1\n") => call("write_file", { path, content });

test("earlier runs can be shown, merged, approved and discarded while their task runs again", async () => {
  const { project, env, history, branches } = await withTasks({ a: { approval: "auto-edits" } });
  const model = await scriptedModel([write("x"), say("x"), write("y"), say("y")]);
  model.add(call("run_command", { command: "touch z" }), () => new Promise(() => {}), say("z"));
  const tasks = await (await project.open({ model, env })).workspace.get("tasks");
  const [first, second, waiting] = [await tasks.run("a"), await tasks.run("a"), await tasks.run("a")];
  const { child, done } = project.start(["tasks", "run", "a"], { model, env });
  await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(6);
  const [running] = await tasks.history();

  expect((await tasks.diff(first.id)).patch).toContain("+1");
  expect((await tasks.changedFiles(first.id)).files).toMatchObject([{ path: "x", after: Buffer.from("1\n") }]);
  await expect(tasks.merge(first.id, { commit: second.commit })).rejects.toThrow(`Its last commit is ${first.commit}.`);
  await tasks.merge(first.id, { commit: first.commit.slice(0, 7) });
  await expect(tasks.discard("a")).rejects.toThrow("Nothing was discarded");
  const stuck = await scriptedModel([() => new Promise(() => {})]);
  const continuing = project.start(["tasks", "continue", second.id, "More."], { model: stuck, env });
  await expect.poll(() => stuck.requests.length, { timeout: 60_000 }).toBe(1);
  await expect(tasks.discard(second.id)).rejects.toThrow(`${second.id} is running`);
  continuing.child.kill("SIGKILL");
  await continuing.done;
  await tasks.discard(second.id);
  await tasks.continue(waiting.id, { decision: { approved: true } });
  expect([project.has("x"), project.has("y")]).toEqual([true, false]);
  await expect(tasks.discard(running.id)).rejects.toThrow("is running");
  expect((await tasks.history()).map(({ status, review }) => review ?? status)).toEqual([
    "running",
    "done",
    "discarded",
    "merged",
  ]);

  child.kill("SIGKILL");
  await done;
  expect((await history())[0].status).toBe("interrupted");
  expect(branches()).toEqual([waiting.branch, running.branch]);
});

test("no new run starts while an earlier one is being continued", async () => {
  const { project, env } = await withTasks({ a: { approval: "auto-edits" } });
  const model = await scriptedModel([write("x"), say("x"), () => new Promise(() => {})]);
  const tasks = await (await project.open({ model, env })).workspace.get("tasks");
  const stop = new AbortController();
  const continued = tasks.continue((await tasks.run("a")).id, { prompt: "More.", signal: stop.signal });
  await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(3);
  await expect(tasks.run("a")).rejects.toThrow("is running");
  expect(await tasks.history()).toMatchObject([{ status: "running" }]);
  stop.abort();
  await continued;
});

test("a run in the user's folder shows its files and its diff, without protected files", async () => {
  const { project, env, tasks, json } = await withTasks({ a: { approval: "open", worktree: false } }, { old: "a\n" });
  const model = await scriptedModel([
    write("new"),
    call("run_command", { command: "echo b > old; echo K=hush > .env" }),
  ]);
  const service = await (await project.open({ model, env })).workspace.get("tasks");
  const { id, files, thread } = await service.run("a");
  expect(files).toEqual(expect.arrayContaining([expect.objectContaining({ path: "old", added: 1, removed: 1 })]));
  const { patch } = await json(["show", "a"]);
  expect(patch).toMatch(/\+\+\+ b\/new\n.*\n\+1\n[\s\S]*-a\n\+b/);
  const compared = await service.changedFiles(id);
  expect(compared.files.find(({ path }) => path === "old")).toMatchObject({ before: Buffer.from("a\n") });
  expect([patch, ...compared.files.map(({ after }) => after)].join()).not.toContain("hush");
  expect((await tasks(["discard", "a"])).stdout).toContain("kept until you undo them");
  await project.run(["undo", "--turn", "all", "--thread", thread, "-y"]);
  expect((await tasks(["show", id])).stdout).toContain("were undone");
  expect((await tasks(["discard", id])).stdout).toBe(`Discarded ${id}.\n`);
});
