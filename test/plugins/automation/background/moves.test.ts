import fs from "node:fs";
import { expect, test } from "vitest";
import { storedKeyName } from "../../../../plugins/models/provider-endpoints/endpoint.ts";
import { client, endWorkers, eventually, heldReply, workersIn } from "../../../support/live-runs.ts";
import { call, say, scriptedModel, together } from "../../../support/model-server.ts";
import { isRunning } from "../../../support/processes.ts";
import { tempProject } from "../../../support/project.ts";

const count = (word) => call("run_command", { command: `echo ${word} >> count.txt` });
const gated = call("run_command", { command: "echo gated >> count.txt; until [ -e go ]; do sleep 0.05; done" });
const OPEN = { approvalMode: "open" };

async function begin(script, flags = {}, options = {}) {
  const [model, project] = [await scriptedModel(script), tempProject()];
  endWorkers(project);
  const own = await client(project, { model, flags, ...options });
  const outcome = own.session.send({ kind: "prompt", text: "Begin" });
  const ended = (status) =>
    eventually(() => expect([project.events("run-end").at(-1)?.status, workersIn(project.home)]).toEqual([status, []]));
  return { model, project, outcome, ended, ...own, move: (how?) => own.background.move(own.session, how) };
}

test("a move drops the half reply, and the worker finishes after the client has closed and then exits", async () => {
  const [reply, next] = [heldReply(), heldReply()];
  const { model, project, outcome, session, host, move, words, ended } = await begin([reply.step, next.step], OPEN);
  await reply.write("Half");
  await eventually(() => expect(words()).toBe("Half"));
  void session.send({ kind: "prompt", text: "Queued" });
  await eventually(() => expect(session.state().queue).toHaveLength(1));
  expect(await Promise.all([move(), move()])).toEqual([true, true]);
  expect((await outcome).error.code).toBe("paused.background");
  await next.write("Whole");
  await eventually(() => expect(words()).toBe("Whole"));
  await expect(move()).rejects.toThrow("already running in a background worker");
  const [{ pid }] = workersIn(project.home);
  await host.dispose();
  model.add(count("later"));
  await next.end();
  await eventually(() => expect(isRunning(pid)).toBe(false));
  await ended("done");
  expect(project.events("assistant").map(({ text }) => text)).toEqual(["Whole", "", "Done."]);
  expect(project.events("run-start").map(({ background }) => background)).toEqual([undefined, true, true]);
  expect(JSON.stringify(model.requests[1].messages)).toContain("moved to the background");
  expect(project.read("count.txt")).toBe("later\n");
});

test("a move waits for the running call, can be given up, and keeps the next call and the step limit", async () => {
  const script = [together(gated, count("second")), count("third"), count("fourth")];
  const { project, move, session, ended } = await begin(script, { ...OPEN, maxSteps: 2 });
  await eventually(() => expect(project.has("count.txt")).toBe(true));
  const stop = new AbortController();
  const givenUp = move({ signal: stop.signal });
  stop.abort();
  await expect(givenUp).rejects.toThrow("aborted");
  const paused = session.pause.bind(session);
  const waiting = new Promise((resolve) => (session.pause = (how) => (setImmediate(resolve), paused(how))));
  const moved = move();
  await waiting;
  project.write({ go: "" });
  expect(await moved).toBe(true);
  await eventually(() => expect(project.events("run-end").at(-1).error.code).toBe("paused.steps"));
  await ended("paused");
  expect(project.read("count.txt")).toBe("gated\nsecond\nthird\n");
  const types = project.events().flatMap(({ type }) => (/^(run-end|tool-result)/.test(type) ? type : []));
  expect(types).toEqual(["tool-result", "run-end", "tool-result", "tool-result", "run-end"]);
});

test("what the user allowed until SleepyCode closes is allowed in the worker too", async () => {
  const { project, move, session, deliver, model, ended } = await begin([
    count("once"),
    () => new Promise(() => {}),
    count("once"),
  ]);
  await eventually(() => expect(session.state().approval).toBeTruthy());
  await deliver({ kind: "decide", approved: true, remember: true, offer: "window" });
  await eventually(() => expect(model.requests).toHaveLength(2));
  await move();
  await ended("done");
  expect(project.read("count.txt")).toBe("once\nonce\n");
});

test("a closing window interrupts the running call, which is not run again", async () => {
  const { model, project, move, ended } = await begin([together(gated, count("second"))], OPEN);
  await eventually(() => expect(project.has("count.txt")).toBe(true));
  expect(await move({ waitMs: 0 })).toBe(true);
  await ended("done");
  expect(project.read("count.txt")).toBe("gated\nsecond\n");
  expect(project.events("tool-result").map(({ status }) => status)).toEqual(["interrupted", "done"]);
  expect(model.toolResults()[0]).toContain("all, some or none of its effects");
});

test("a subagent's waiting approval moves, with a key that only the client had", async () => {
  const model = await scriptedModel([
    call("spawn_subagents", { tasks: [{ agent: "worker", prompt: "Count" }] }),
    count("child"),
  ]);
  const project = tempProject();
  endWorkers(project);
  const secret = "sk-only-in-the-editor-0123456789";
  project.writeHome({ "settings.json": { model: "own/scripted", endpoints: { own: { baseUrl: model.url } } } });
  const keys = new Map([[storedKeyName("own", new URL(model.url)), secret]]);
  const store = { names: async () => [...keys.keys()], get: async (name) => keys.get(name) };
  const own = await client(project, { services: { "host-secrets": store } });
  void own.session.send({ kind: "prompt", text: "Begin" });
  await eventually(() => expect(own.session.state().approval).toBeTruthy());
  expect(await own.background.move(own.session)).toBe(true);
  await eventually(() =>
    expect(own.session.state()).toMatchObject({ elsewhere: "a background worker", approval: { effects: [{}] } }),
  );
  const [{ pid }] = workersIn(project.home);
  if (process.platform === "linux")
    for (const part of ["environ", "cmdline"])
      expect(fs.readFileSync(`/proc/${pid}/${part}`, "utf8")).not.toContain(secret);
  expect(await own.session.send({ kind: "decide", approved: true })).toMatchObject({ status: "done" });
  expect(project.read("count.txt")).toBe("child\n");
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill(`Bearer ${secret}`));
});

test("a run stays where it is if the worker cannot use its model, and a worker reports a run that cannot start", async () => {
  const reply = heldReply();
  const { project, host, move, outcome, session, background } = await begin([reply.step, say("Unused")]);
  await reply.write("Still here.");
  Object.assign(host.env, { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, SLEEPYCODE_MODEL: undefined });
  await expect(move()).rejects.toMatchObject({ code: expect.stringMatching(/^config\./) });
  await reply.end();
  expect(await outcome).toEqual({ status: "done" });
  expect(await move()).toBe(false);
  await expect(background.send(session, { kind: "prompt", text: "More" })).rejects.toMatchObject({
    code: expect.stringMatching(/^config\./),
  });
  expect(project.events("user")).toHaveLength(1);
});
