import fs from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { call, say, scriptedModel, withoutFacts } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

async function withThreads(...prompts) {
  const project = tempProject({ "a.txt": "```\nfenced\n```\n" });
  const model = await scriptedModel();
  const { workspace } = await project.open({ model });
  const [sessions, threads] = [await workspace.get("sessions"), await workspace.get("threads")];
  const made = [];
  for (const text of prompts) {
    made.push(sessions.create());
    await made.at(-1).send({ kind: "prompt", text });
  }
  const names = (...args) => threads.list(...args).map(({ name }) => name);
  const cli = (...args) => project.run(["threads", ...args]);
  return { project, model, sessions, threads, made, ids: made.map(({ thread }) => thread.id), names, cli };
}
const said = (model) =>
  model.requests
    .at(-1)
    .messages.slice(1)
    .map(({ content }) => withoutFacts(content))
    .join("|");

test("threads are renamed, pinned, archived and restored", async () => {
  const { cli, ids, names, threads } = await withThreads("One", "Two", "Three");
  await cli("rename", ids[0], "Release", "notes");
  await cli("pin", ids[0]);
  expect((await cli("archive")).stdout).toBe('Archived "Three".\n');
  expect(names()).toEqual(["Release notes", "Two"]);
  expect(threads.latest().id).toBe(ids[1]);
  expect((await cli("list", "--archived")).stdout).toContain("Three [archived]");
  await cli("restore", ids[2]);
  await cli("unpin", ids[0]);
  expect(names()).toEqual(["Three", "Two", "Release notes"]);
  expect((await cli("rename", "mjl7k2a1-x81kfp", "Mistyped")).status).toBe(2);
  await expect(threads.label(ids[0], { name: "x".repeat(201) })).rejects.toThrow("at most 200");
  await expect(threads.label("../latest", { pinned: true })).rejects.toThrow("has no thread");
  fs.writeFileSync(threads.summary(ids[0]).path.replace(".jsonl", ".labels.json"), "{");
  expect(names()).toEqual(["Three", "Two", "One"]);
});

test("search needs every word, in any message and letter case, and looks in the archive", async () => {
  const { cli, model, made, ids, threads } = await withThreads("Login is slow", "Login page colours");
  model.add(say('The "Überweisung" call has a timeout.'));
  await made[0].send({ kind: "prompt", text: "Why?" });
  await threads.label(ids[0], { archived: true });
  const { items } = JSON.parse((await cli("search", "login", '"überweisung"', "--json")).stdout);
  expect(items).toMatchObject([{ id: ids[0], excerpt: expect.stringContaining("Überweisung") }]);
  expect(await threads.search("assistant")).toEqual([]);
});

test("a fork goes its own way from the chosen event", async () => {
  const { cli, model, made, sessions } = await withThreads("First");
  const through = made[0].thread.events.at(-1).seq;
  await made[0].send({ kind: "prompt", text: "Second" });
  const before = fs.readFileSync(made[0].thread.path, "utf8");
  const { id, name } = JSON.parse((await cli("fork", "--through", String(through), "--json")).stdout);
  await sessions.open(id).send({ kind: "prompt", text: "Other" });
  expect([name, said(model)]).toEqual(["First (fork)", "First|Done.|Other"]);
  expect(fs.readFileSync(made[0].thread.path, "utf8")).toBe(before);
});

test("a replaced message takes what followed it out of the conversation, even if it had been queued", async () => {
  const { model, sessions } = await withThreads();
  const session = sessions.create();
  await Promise.all(["First", "Second"].map((text) => session.send({ kind: "prompt", text })));
  const { seq } = session.thread.events.findLast(({ type }) => type === "user");
  await session.send({ kind: "replace", seq, text: "Better" });
  expect(said(model)).toBe("First|Done.|Better");
  await expect(session.send({ kind: "replace", seq, text: "Again" })).rejects.toThrow("no longer in the conversation");
});

test("export writes Markdown or JSON, and replaces no file without asking", async () => {
  const { cli, project, model, made } = await withThreads("Start");
  model.add(call("read_file", { path: "a.txt" }), say("It is fenced."));
  await made[0].send({ kind: "prompt", text: "Read it" });
  expect((await cli("export")).stdout).toMatch(
    /^# Start\n[^]*Read it[^]*\*\*Read a.txt\*\* \(done\)\n\n````\n[^]*\n````\n\nIt is fenced/,
  );
  await cli("export", "--output", "out.json");
  expect(JSON.parse(project.read("out.json")).events).toHaveLength(made[0].thread.events.length);
  expect((await cli("export", "--output", "a.txt")).status).toBe(1);
  expect(project.read("a.txt")).toContain("fenced");
  expect((await cli("export", "--format", "pdf")).status).toBe(2);
});

test("a list tells running from waiting, and only a thread at rest is deleted", async () => {
  const { cli, project, model, threads, sessions } = await withThreads();
  const gate = {};
  model.add(() => new Promise((resolve) => (gate.open = resolve)));
  const running = project.start(["Slow"], { model });
  await vi.waitFor(() => expect(gate.open).toBeDefined(), 60_000);
  const [{ id, status, path }] = threads.list();
  expect([status, threads.open(id).writtenBy()]).toEqual(["running", "a terminal"]);
  expect((await cli("delete", id, "-y")).stderr).toContain("in use by a terminal");
  gate.open(call("write_file", { path: "b.txt", content: "" }));
  await running.done;
  expect(threads.summary(id).status).toBe("waiting");

  const child = await threads.create({ parent: id }).lock();
  child.append({ type: "user", text: "A subagent's task" });
  child.saveBlob("output", "txt");
  child.release();
  const stillOpen = sessions.open(id);
  expect((await cli("delete", id)).stderr).toContain("Add -y");
  expect((await cli("delete", id, "-y")).status).toBe(0);
  await expect(stillOpen.send({ kind: "prompt", text: "More" })).rejects.toThrow("has been deleted");
  expect(fs.readdirSync(dirname(path))).toEqual(["changed", "folder.json", "latest"]);
});

test("closing the host leaves a waiting approval to be answered later", async () => {
  const project = tempProject();
  const model = await scriptedModel([call("write_file", { path: "b.txt", content: "b" })]);
  const { host, workspace } = await project.open({ model });
  const session = (await workspace.get("sessions")).create({ attended: true });
  const outcome = session.send({ kind: "prompt", text: "Write it" });
  await vi.waitFor(() => expect(session.state().approval).toBeDefined(), 60_000);
  await host.dispose();
  expect((await outcome).error.code).toBe("paused.approval");
  const later = (await (await project.open({ model })).workspace.get("sessions")).latest();
  await later.send({ kind: "decide", approved: true });
  expect(project.read("b.txt")).toBe("b");
});
