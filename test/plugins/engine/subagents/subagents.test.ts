import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { openSession } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const spawn = (...tasks) =>
  call("spawn_subagents", { tasks: tasks.map(([agent, prompt, worktree]) => ({ agent, prompt, worktree })) });
const promptOf = ({ messages }) => messages[1].content.split("\n").at(-1);
const stepOf = ({ messages }) => messages.filter(({ role }) => role === "assistant").length;
/** A model with one script for each prompt. */
const modelFor = (scripts) =>
  scriptedModel((request) => {
    const step = scripts[promptOf(request.body)]?.[stepOf(request.body)] ?? say(`Answer to ${promptOf(request.body)}.`);
    return typeof step === "function" ? step(request) : step;
  });
const write = (path) => call("write_file", { path, content: "1" });
const requestsFor = (model, prompt) => model.requests.filter((body) => promptOf(body) === prompt);

test("five work at once in their own contexts, and only their answers come back", async () => {
  const waiting = [];
  let most = 0;
  const meet = () =>
    new Promise((resolve) => {
      most = Math.max(most, waiting.push(resolve));
      if (most >= 5)
        setTimeout(() => waiting.splice(0).forEach((release) => release(call("read_file", { path: "a.txt" }))), 100);
    });
  const names = ["a", "b", "c", "d", "e", "f", "g"];
  const model = await modelFor({
    "Go on": [spawn(...names.map((name) => ["explorer", name]))],
    ...Object.fromEntries(names.map((name) => [name, [meet]])),
  });
  const project = tempProject({ "a.txt": "inner detail" });
  expect((await project.run(["Go on"], { model })).status).toBe(0);
  expect(most).toBe(5);
  for (const name of names) expect(model.lastToolResult()).toContain(`Answer to ${name}.`);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("inner detail");
  expect(JSON.stringify(requestsFor(model, "a"))).not.toContain("Go on");
  const child = /([\w-]+)\.jsonl$/.exec(project.logs().at(-1))[1];
  expect((await project.run(["threads", "show", child])).stdout).toMatch(/Read a\.txt/);
  expect(JSON.parse((await project.run(["threads", "list", "--json"])).stdout).items).toHaveLength(1);
});

test.each([
  ["an explorer", ["-y"], "explorer"],
  ["a reviewer", ["-y"], "reviewer"],
  ["a worker under plan", ["-y", "--agent", "plan"], "worker"],
  ["a worker under a deny rule", ["-y", "--set", 'permissions={"deny":["write_file"]}'], "worker"],
])("%s cannot write", async (_, flags, agent) => {
  const project = tempProject();
  const model = await modelFor({ "Go on": [spawn([agent, "a"])], a: [write("x")] });
  await project.run([...flags, "Go on"], { model });
  expect([project.has("x"), requestsFor(model, "a").at(-1).messages.at(-1).content]).toEqual([
    false,
    expect.stringMatching(/denied/),
  ]);
});

test("approvals pause the run one at a time, and no work is repeated", async () => {
  const project = tempProject();
  const model = await modelFor({
    "Go on": [spawn(["worker", "a"], ["worker", "b"], ["explorer", "c"])],
    a: [write("a")],
    b: [write("b")],
  });
  expect((await project.run(["Go on"], { model })).status).toBe(3);
  const { sessions } = await openSession(project, { model });
  const decide = (approved) => sessions.latest().send({ kind: "decide", approved });
  expect(sessions.latest().state().approval.request.agent).toBe("worker");
  expect([(await decide(true)).status, (await decide(false)).status]).toEqual(["paused", "done"]);
  expect([project.has("a"), project.has("b")].filter(Boolean)).toHaveLength(1);
  expect(["a", "b", "c"].map((prompt) => requestsFor(model, prompt).length)).toEqual([2, 2, 1]);
});

test("cancelling the parent stops its subagents", async () => {
  const model = await modelFor({ Go: [spawn(["explorer", "a"])], a: [() => new Promise(() => {})] });
  const project = tempProject();
  const { session, prompt } = await openSession(project, { model });
  const outcome = prompt();
  await expect.poll(() => requestsFor(model, "a").length, { timeout: 30_000 }).toBe(1);
  await session.send({ kind: "cancel" });
  expect([(await outcome).status, project.events("run-end")[0].status]).toEqual(["cancelled", "cancelled"]);
});

test("a model that always spawns two is stopped by depth, count and one budget", async () => {
  let serial = 0;
  const always = () => scriptedModel(() => spawn(["worker", `t${serial++}`], ["worker", `t${serial++}`]));
  const capped = tempProject();
  await capped.run(["-y", "--max-steps", "3", "--set", "maxSubagentDepth=2", "--set", "maxSubagents=6", "Go on"], {
    model: await always(),
  });
  expect(capped.logs()).toHaveLength(7);

  const model = await always();
  const home = { "settings.json": { prices: { scripted: { input: 0, output: 1000 } } } };
  expect((await tempProject({}, { home }).run(["-y", "--max-cost", "0.1", "Go on"], { model })).status).toBe(3);
  expect(model.requests.length).toBeLessThanOrEqual(6);
  expect(model.requests[1].tools.map((tool) => tool.function.name)).not.toContain("spawn_subagents");
});

test("answering an approval does not start the count of subagents again, or count one twice", async () => {
  const project = tempProject();
  const model = await modelFor({
    "Go on": [spawn(["worker", "a"]), spawn(["worker", "b"]), spawn(["explorer", "c"]), spawn(["explorer", "d"])],
    a: [spawn(["explorer", "below a"])],
    b: [write("b")],
  });
  const limits = ["--set", "maxSubagentDepth=2", "--set", "maxSubagents=4"];
  expect((await project.run([...limits, "Go on"], { model })).status).toBe(3);
  expect((await project.run(["approve", ...limits], { model })).status).toBe(0);
  expect(["c", "d"].map((prompt) => requestsFor(model, prompt).length)).toEqual([1, 0]);
  expect(model.lastToolResult()).toContain("at most 4 subagents");
});

test("a custom agent is told to the model, and an unknown one is an error that it can fix", async () => {
  const project = tempProject({ ".claude/agents/dba.md": "---\ndescription: Tunes queries\n---\nYou tune." });
  const model = await modelFor({ "Go on": [spawn(["dbb", "a"]), spawn(["dba", "a"])] });
  await project.run(["Go on"], { model });
  expect(model.requests[0].messages[0].content).toContain("dba: Tunes queries");
  expect(model.toolResults()).toEqual([
    expect.stringMatching(/Did you mean "dba"/),
    expect.stringContaining("Answer to a."),
  ]);
});

test("the parent's undo reverts what subagents and hooks changed", async () => {
  const hook = { "hooks/stamp.yaml": "on: after-tool\nmatch: { tools: [write_file] }\nrun: echo stamped >> stamp.txt" };
  const project = tempProject({ "stamp.txt": "mine\n" }, { git: true, home: hook });
  const model = await modelFor({
    "Go on": [spawn(["worker", "a"])],
    a: [write("a"), call("run_command", { command: "echo 1 > b" })],
  });
  await project.run(["-y", "Go on"], { model });
  expect(project.git("status", "--short")).toBe(" M stamp.txt\n?? a\n?? b\n");
  await project.run(["undo", "-y"]);
  expect(project.git("status", "--short")).toBe("");
});

test("workers in worktrees leave the folder alone until their work is merged", async () => {
  const project = tempProject({ "base.txt": "" }, { git: true });
  const model = await modelFor({
    "Go on": [spawn(["worker", "a", true], ["worker", "b", true])],
    a: [write("a")],
    b: [write("b")],
  });
  await project.run(["-y", "Go on"], { model });
  expect(project.git("status", "--short")).toBe("");
  const { items } = JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout);
  expect(items).toHaveLength(2);
  for (const { name } of items) {
    expect(model.lastToolResult()).toContain(name);
    expect((await project.run(["worktrees", "merge", name, "-y"])).status).toBe(0);
  }
  expect([project.has("a"), project.has("b")]).toEqual([true, true]);
});

test("a worker in a worktree needs approval, has its own stash, and keeps the ignored files that it writes", async () => {
  const project = tempProject({ "base.txt": "", ".gitignore": "*.out\n" }, { git: true });
  project.write({ "base.txt": "mine" });
  project.git("stash", "-q");
  const model = await modelFor({
    "Go on": [spawn(["worker", "a", true])],
    a: [call("run_command", { command: "git stash pop; touch report.out" })],
  });
  expect((await project.run(["--approval", "auto-edits", "Go on"], { model })).status).toBe(3);
  expect(project.git("branch")).toBe("* main\n");
  await project.run(["-y", "Go on"], { model });
  const [, folder] = /These are in (.*): report.out/.exec(model.lastToolResult());
  expect([project.git("-C", folder, "clean", "-nX"), project.git("show", "stash:base.txt")]).toEqual([
    "Would remove report.out\n",
    "mine",
  ]);
});
