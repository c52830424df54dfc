import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call, scriptedModel, together } from "../../../support/model-server.ts";
import { openSession, plugin, toolPlugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const WRITE = call("write_file", { path: "new.txt", content: "made\n" });
const EDIT = call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });
const offered = (request) => request.tools.map((tool) => tool.function.name);

async function start(steps, { home = {}, ...options } = {}) {
  const [project, model, trail] = [tempProject({ "a.txt": "one\n" }, { home }), await scriptedModel(steps), []];
  return {
    project,
    model,
    trail,
    ...(await openSession(project, { model, services: { trail }, flags: { approvalMode: "open" }, ...options })),
  };
}

const waitingApproval = (session) => expect.poll(() => session.state().approval, { timeout: 30_000 }).toBeDefined();

test("read-only calls run in parallel, and others alone and in order", async () => {
  // Neither read can end until the other has begun.
  const meet = `{ async execute() { const trail = context.get("trail"); trail.push("read");
    while (trail.length < 2) await new Promise((resolve) => setTimeout(resolve, 5));
    return { text: input.n }; } }`;
  const change = `{ async execute() { const trail = context.get("trail"); trail.push("+" + input.n);
    await new Promise((resolve) => setTimeout(resolve, 20)); trail.push("-" + input.n); return { text: input.n }; } }`;
  const home = { ...toolPlugin("meet", meet, { readOnly: true }), ...toolPlugin("change", change) };
  const { prompt, model, trail } = await start(
    [
      together(
        call("meet", { n: "1" }),
        call("meet", { n: "2" }),
        call("change", { n: "3" }),
        call("change", { n: "4" }),
      ),
    ],
    { home },
  );
  await prompt();
  expect(trail).toEqual(["read", "read", "+3", "-3", "+4", "-4"]);
  expect(model.toolResults()).toEqual(["1", "2", "3", "4"]);
});

test.each([
  [call("raed_file", { path: "a.txt" }), /no tool "raed_file". Did you mean "read_file"/],
  [call("read_file", {}), /"path" is missing/],
  [call("read_file", "[]"), /must be a JSON object/],
  [call("read_file", { path: "a.txt", limit: "1", offset: null }), /one/],
])("an invalid call becomes a result that the model can act on: %j", async (step, result) => {
  const { prompt, model } = await start([step]);
  expect(await prompt()).toEqual({ status: "done" });
  expect(model.lastToolResult()).toMatch(result);
});

test("a tool that ignores its time limit is abandoned", async () => {
  const { prompt, model } = await start([call("hang")], {
    home: toolPlugin("hang", "{ timeoutSeconds: 0.05, execute: () => new Promise(() => {}) }"),
  });
  await prompt();
  expect(model.lastToolResult()).toBe("Timed out after 0.05 s.");
});

test("long output keeps its head and tail, and the model can read the whole", async () => {
  const text = `start${"😀\n".repeat(20_000)}end`;
  const readBack = ({ body }) =>
    call("read_file", { path: /The full output is in (.*)\]/.exec(body.messages.at(-1).content)[1], limit: 1 });
  const { prompt, model } = await start([call("long"), readBack], {
    home: toolPlugin("long", `{ execute: async () => ({ text: ${JSON.stringify(text)} }) }`),
  });
  await prompt();
  const [capped, read] = model.toolResults();
  expect(capped).toMatch(/^start[^]*characters left out[^]*end$/);
  expect([capped.length <= 15_000, capped.isWellFormed()]).toEqual([true, true]);
  expect(readFileSync(/The full output is in (.*)\]/.exec(capped)[1], "utf8")).toBe(text);
  expect(read).toContain("start");
});

test("a tool with no code runs its program, and no shell sees the arguments", async () => {
  const tool = {
    name: "echo_args",
    description: "d",
    input: { type: "object" },
    run: [
      process.execPath,
      "-p",
      "JSON.stringify(process.argv.slice(1))",
      "${input.a}",
      "${input.none}",
      "n=${input.n}",
    ],
  };
  const { prompt, model } = await start([call("echo_args", { a: "x; touch $(marker) $&", n: 2 })], {
    home: plugin("echo", { contributes: { tools: [tool] } }),
  });
  await prompt();
  expect(model.lastToolResult()).toContain('["x; touch $(marker) $&","n=2"]');
});

test("a group is one line until it is loaded, and its tools work either way", async () => {
  const home = toolPlugin("rare", '{ execute: async () => ({ text: "ran" }) }', { group: "extras" });
  const { prompt, model } = await start([call("rare"), call("load_tools", { group: "extras" })], { home });
  await prompt();
  expect(model.requests.map((request) => offered(request).includes("rare"))).toEqual([false, false, true]);
  expect(JSON.stringify(model.requests[0].tools)).toContain("extras: rare");
  expect(model.toolResults()[0]).toBe("ran");
});

test("an agent's tool list is enforced, not only advertised", async () => {
  const home = { "agents/reader.yaml": "name: reader\nprompt: p\ntools: [read_*]\n" };
  const { project, prompt, model } = await start([WRITE], { home, overrides: { agent: "reader" } });
  await prompt();
  expect(offered(model.requests[0])).not.toContain("write_file");
  expect([model.lastToolResult(), project.has("new.txt")]).toEqual([
    "write_file was denied. The reader agent may not use it.",
    false,
  ]);
});

test("a guard whose plugin is broken blocks calls", async () => {
  const { project, prompt, model } = await start([WRITE], {
    home: plugin("guard", { contributes: { toolGuards: [{ name: "g" }] } }, 'throw new Error("oops");'),
  });
  await prompt();
  expect([model.lastToolResult(), project.has("new.txt")]).toEqual([expect.stringContaining("oops"), false]);
});

describe("modes and lists", () => {
  const RUN = call("run_command", { command: "node -e 0" });
  const READ = call("read_file", { path: "a.txt" });
  test.each([
    ["ask", {}, READ, "done"],
    ["ask", {}, WRITE, "asked"],
    ["auto-edits", {}, WRITE, "done"],
    ["auto-edits", {}, RUN, "asked"],
    ["auto-edits", {}, call("silent"), "asked"],
    ["auto-edits", {}, call("write_file", { path: ".sleepycode/settings.json", content: "{}" }), "asked"],
    ["open", {}, RUN, "done"],
    ["ask", { allow: ["run_*"] }, RUN, "done"],
    ["open", { ask: ["read_file"], allow: ["read_file"] }, READ, "asked"],
    ["open", { deny: ["write_file"], allow: ["*"] }, WRITE, "denied"],
  ])("%s with %j: %j is %s", async (approvalMode, permissions, step, expected) => {
    const home = toolPlugin("silent", '{ execute: async () => ({ text: "ran" }) }');
    const { prompt, events } = await start([step], { home, flags: { approvalMode, permissions } });
    const { status } = await prompt();
    expect(status === "paused" ? "asked" : events("tool-result")[0].status).toBe(expected);
  });

  test("an agent can tighten the mode, and not loosen it", async () => {
    const home = {
      "agents/careful.yaml": "name: careful\nprompt: p\napproval: ask\n",
      "agents/bold.yaml": "name: bold\nprompt: p\napproval: open\n",
    };
    for (const flags of [{ agent: "careful", approvalMode: "open" }, { agent: "bold" }]) {
      expect((await (await start([WRITE], { home, flags })).prompt()).status).toBe("paused");
    }
  });
});

describe("an approval", () => {
  test("shows the diff first, and a rejection carries its note", async () => {
    const { project, session, prompt, model } = await start([EDIT], { flags: {}, attended: true });
    const running = prompt();
    await waitingApproval(session);
    expect(session.state().approval.request.effects).toMatchObject([
      { path: "a.txt", diff: "@@ -1,1 +1,1 @@\n-one\n+two\n", added: 1, removed: 1 },
    ]);
    await expect(session.send({ kind: "decide", callId: "stale", approved: true })).rejects.toThrow(
      "no longer waiting",
    );
    await Promise.all([session.send({ kind: "decide", approved: false, note: "Use three" }), running]);
    expect([project.read("a.txt"), model.lastToolResult()]).toEqual([
      "one\n",
      expect.stringContaining("They said: Use three"),
    ]);
  });

  test("does not overwrite what the user typed while it waited", async () => {
    const { project, session, prompt, model } = await start([EDIT], { flags: {}, attended: true });
    const running = prompt();
    await waitingApproval(session);
    project.write({ "a.txt": "one\nmine\n" });
    await Promise.all([session.send({ kind: "decide", approved: true }), running]);
    expect([project.read("a.txt"), model.lastToolResult()]).toEqual([
      "one\nmine\n",
      expect.stringContaining("changed while waiting for approval"),
    ]);
  });

  test("that is cancelled closes its call and those after it", async () => {
    const { session, prompt, events } = await start([together(EDIT, WRITE)], { flags: {}, attended: true });
    const running = prompt();
    await waitingApproval(session);
    await Promise.all([session.send({ kind: "cancel" }), running]);
    expect([events("tool-result").map(({ status }) => status), session.state().approval]).toEqual([
      ["cancelled", "cancelled"],
      undefined,
    ]);
  });

  async function paused() {
    const { project, model, prompt } = await start([EDIT], { flags: {} });
    expect(await prompt()).toMatchObject({ status: "paused", error: { code: "paused.approval" } });
    const elsewhere = async (flags?) => (await openSession(project, { model, flags })).sessions.latest();
    return { project, model, elsewhere };
  }

  test("that nobody could give is answered later from another host", async () => {
    const { project, model, elsewhere } = await paused();
    expect(await (await elsewhere()).send({ kind: "decide", approved: true })).toEqual({ status: "done" });
    expect([project.read("a.txt"), model.requests.length]).toEqual(["two\n", 2]);
  });

  test("given later does not cover a change that is no longer the one shown", async () => {
    const { project, elsewhere } = await paused();
    project.write({ "a.txt": "zero\none\n" });
    expect((await (await elsewhere()).send({ kind: "decide", approved: true })).status).toBe("paused");
    expect(project.read("a.txt")).toBe("zero\none\n");
  });

  test("refused later stays refused in a looser mode", async () => {
    const { project, elsewhere } = await paused();
    await (await elsewhere({ approvalMode: "open" })).send({ kind: "decide", approved: false });
    expect(project.read("a.txt")).toBe("one\n");
  });

  test("is dropped when the user sends a new prompt instead", async () => {
    const { project, model, elsewhere } = await paused();
    await (await elsewhere({ approvalMode: "open" })).send({ kind: "prompt", text: "Never mind" });
    expect([project.read("a.txt"), model.lastToolResult()]).toEqual(["one\n", expect.stringContaining("Not run")]);
  });
});
