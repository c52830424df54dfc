import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../support/model-server.ts";
import { openSession, plugin, toolPlugin } from "../support/plugins.ts";
import { tempProject } from "../support/project.ts";

const statusOf = (scope, id) => scope.plugins().findLast((each) => each.id === id);

/** Opens a project whose plugins can write to `trail`, through a service of that name. */
async function open(home, files = {}) {
  const project = tempProject(files, { home });
  const trail = [];
  return { project, trail, ...(await project.open({ services: { trail } })) };
}

const traced = (id, manifest = {}, version = "") =>
  plugin(
    id,
    { provides: [id], ...manifest },
    `const trail = context.get("trail");
    trail.push("+${id}${version}");
    context.onDispose(() => trail.push("-${id}${version}"));
    context.provide("${id}", { name: "${id}${version}" });`,
  );

test("every built-in plugin resolves, and none is active before it is used", async () => {
  const { workspace } = await open({});
  expect(await workspace.problems()).toEqual([]);
  expect(new Set(workspace.plugins().map(({ state }) => state))).toEqual(new Set(["ready", "other-host"]));
});

test("every built-in plugin that is not bound to a run activates", async () => {
  const { workspace } = await open({});
  const bound = workspace.plugins().flatMap(({ id, manifest }) => (manifest.scope === "run" ? id : []));
  for (const point of workspace.points())
    for (const each of await workspace.contributions(point)) if (!bound.includes(each.plugin)) await each.load();
  for (const { id, state, manifest } of workspace.plugins()) {
    if (state === "ready" && !bound.includes(id))
      for (const service of manifest.provides ?? []) await workspace.get(service);
  }
  expect(await workspace.problems()).toEqual([]);
});

test("a plugin starts on first use, after what it requires, and is disposed before it", async () => {
  const { workspace, host, trail } = await open({
    ...traced("base"),
    ...traced("top", { requires: ["base"] }),
    ...traced("idle"),
  });
  expect(trail).toEqual([]);
  await Promise.all([workspace.get("top"), workspace.get("top")]);
  expect(statusOf(workspace, "top").state).toBe("active");
  expect(statusOf(workspace, "idle").state).toBe("ready");
  await host.dispose();
  expect(trail).toEqual(["+base", "+top", "-top", "-base"]);
});

test("each scope has its own instances, and shares those above it", async () => {
  const { project, host, workspace, trail } = await open({
    ...traced("one", { scope: "host" }),
    ...traced("each"),
    ...traced("brief", { scope: "run" }),
  });
  const other = await host.openWorkspace(project.userFolder);
  expect(await other.get("one")).toBe(await workspace.get("one"));
  expect(await other.get("each")).not.toBe(await workspace.get("each"));
  const [first, second] = [await workspace.openRun(), await workspace.openRun()];
  expect(await first.get("each")).toBe(await workspace.get("each"));
  expect(await first.get("brief")).not.toBe(await second.get("brief"));
  await expect(workspace.get("brief")).rejects.toThrow("only within a run");
  trail.length = 0;
  await first.dispose();
  expect(trail).toEqual(["-brief"]);
});

test("editing a plugin disposes it and its dependants, and leaves the others", async () => {
  const { project, workspace, trail } = await open({
    ...traced("base"),
    ...traced("top", { requires: ["base"] }),
    ...traced("other"),
  });
  for (const service of ["top", "other"]) await workspace.get(service);
  trail.length = 0;
  project.writeHome(traced("base", {}, "2"));
  await workspace.reload();
  await workspace.get("top");
  expect(trail).toEqual(["-top", "-base", "+base2", "+top"]);
});

test("an edited ES module is imported again", async () => {
  const files = (name) => ({
    "plugins/esm/plugin.yaml": "id: esm\napiVersion: 1\nmain: index.mjs\nprovides: [esm]\n",
    "plugins/esm/index.mjs": `export function activate(context) { context.provide("esm", "${name}"); }`,
  });
  const { project, workspace } = await open(files("first"));
  expect(await workspace.get("esm")).toBe("first");
  project.writeHome(files("the second"));
  await workspace.reload();
  expect(await workspace.get("esm")).toBe("the second");
});

test("a run keeps the plugins that it started with", async () => {
  const { project, workspace, trail } = await open(traced("base"));
  const run = await workspace.openRun();
  await run.get("base");
  rmSync(join(project.home, "plugins"), { recursive: true });
  await workspace.reload();
  expect(await workspace.find("base")).toBeUndefined();
  expect(await run.get("base")).toEqual({ name: "base" });
  expect(trail).toEqual(["+base"]);
  await run.dispose();
  expect(trail).toEqual(["+base", "-base"]);
});

test("disabling a plugin unloads it, and names it in its dependants' problems", async () => {
  const { workspace, trail } = await open({ ...traced("base"), ...traced("top", { requires: ["base"] }) });
  await workspace.get("top");
  await workspace.saveSetting("disabledPlugins", ["base"]);
  expect(trail.slice(2)).toEqual(["-top", "-base"]);
  expect(statusOf(workspace, "top").reason).toBe(
    'This plugin requires the service "base". The plugin that provides it, "base", is disabled.',
  );
});

test.each([
  ["a missing service", traced("a", { requires: ["thraeds"] }), /"thraeds".*Did you mean "threads"/],
  [
    "a cycle",
    { ...traced("a", { requires: ["b"] }), ...traced("b", { requires: ["c"] }), ...traced("c", { requires: ["a"] }) },
    /a -> b -> c -> a/,
  ],
  ["a service that lives shorter", traced("a", { scope: "host", requires: ["threads"] }), /Set "scope: workspace"/],
  ["an unknown point", plugin("a", { contributes: { tols: [] } }), /"tols".*Did you mean "tools"/],
  ["a later API", plugin("a", { apiVersion: 2 }), /"apiVersion" must be one of 1/],
  ["a missing main file", plugin("a", { main: "gone.js" }), /gone\.js, which does not exist/],
  [
    "a tool with no code",
    plugin("a", { contributes: { tools: [{ name: "t", description: "d", input: {} }] } }),
    /needs code.*"run"/,
  ],
  [
    "a bad input schema",
    plugin("a", { contributes: { tools: [{ name: "t", description: "d", input: { type: "objekt" }, run: ["x"] }] } }),
    /not a valid JSON Schema/,
  ],
  ["an empty manifest", { "plugins/a/plugin.yaml": "" }, /"id" is missing/],
  ["a manifest in UTF-16", { "plugins/a/plugin.yaml": Buffer.from("\ufeffid: a\n", "utf16le") }, /not UTF-8/],
  [
    "an alias bomb",
    {
      "plugins/a/plugin.yaml": `a: &a [x,x,x,x,x,x,x,x]\nb: &b [${"*a,".repeat(9)}]\nc: &c [${"*b,".repeat(9)}]\nd: [${"*c,".repeat(9)}]`,
    },
    /alias/,
  ],
])("%s is named, and the rest still work", async (_, files, message) => {
  const { workspace } = await open({ ...files, ...traced("fine") });
  expect(statusOf(workspace, "a")).toMatchObject({ state: "broken", reason: expect.stringMatching(message) });
  expect(await workspace.get("fine")).toEqual({ name: "fine" });
});

test.each([
  ["id: a\napiVersion: 1\nrequirez: [threads]\n", 3, /Unknown key "requirez". Did you mean "requires"/],
  ["id: a\napiVersion: 1\ndescription: Use when: asked\n", 3, /Put quotes/],
  ...["*/5 * * * *", "@daily", "*.ts", "[**/*.ts]"].map((value) => [
    `id: a\napiVersion: 1\ndescription: ${value}\n`,
    3,
    /Put quotes around a value that starts with/,
  ]),
  [
    "id: a\napiVersion: 1\ncontributes:\n  tools:\n    - name: t\n      description: d\n      input: {}\n      rnu: [wc]\n",
    8,
    /"rnu". Did you mean "run"/,
  ],
])("a broken manifest gives its path, line and cause: %j", async (text, line, message) => {
  const { project, workspace } = await open({ "plugins/a/plugin.yaml": text });
  expect(await workspace.problems()).toMatchObject([
    { path: join(project.home, "plugins", "a", "plugin.yaml"), line, message: expect.stringMatching(message) },
  ]);
});

test("a manifest with a BOM, CRLF, comments and other letter case loads like a clean one", async () => {
  const { workspace } = await open({
    "plugins/a/Plugin.YML": "\ufeff# mine\r\n\r\nID: a\r\napi_version: 1\r\nScope: Host\r\n",
  });
  expect(statusOf(workspace, "a").manifest).toEqual({ id: "a", apiVersion: 1, scope: "host" });
});

test.each([
  ["binds what it did not declare", 'context.provide("a", 1); context.bind("tools", "x", {});', /binds "x" in tools/],
  ["provides what it did not declare", 'context.provide("b", 1);', /provides "b"/],
  ["omits what it declared", "", /does not provide it/],
  ["uses what it did not require", 'context.get("threads");', /Add it to "requires"/],
  [
    "takes a parameter without @inject",
    "context.create(class Lone { constructor(threads) {} });",
    /Parameter 1 of Lone has no @inject/,
  ],
])("code that %s fails to load, and its registrations are undone", async (_, body, message) => {
  const undo = 'context.onDispose(() => context.get("trail").push("undone"));';
  const { workspace, trail } = await open(plugin("a", { provides: ["a"] }, undo + body));
  await expect(workspace.get("a")).rejects.toThrow(message);
  expect(trail).toEqual(["undone"]);
  expect(statusOf(workspace, "a").state).toBe("broken");
});

test("a plugin that throws is reported at its line, and a run goes on without its tool", async () => {
  const tools = [{ name: "boom", description: "d", input: { type: "object" } }];
  const project = tempProject({}, { home: plugin("a", { contributes: { tools } }, '\nthrow new Error("no luck");') });
  const model = await scriptedModel([call("boom"), say("Went on.")]);
  const { workspace, prompt } = await openSession(project, { model });
  expect(await prompt()).toEqual({ status: "done" });
  expect(model.lastToolResult()).toContain("no luck");
  expect(await workspace.problems()).toMatchObject([
    { path: join(project.home, "plugins", "a", "index.cjs"), line: 3 },
  ]);
});

test("a user's plugin replaces the loop, and can wrap the one it replaces", async () => {
  const body = `const inner = context.get("loop");
    context.provide("loop", { async run(run) { run.log.append({ type: "notice", level: "info", text: "mine" }); await inner.run(run); } });`;
  const project = tempProject({}, { home: plugin("my-loop", { requires: ["loop"], provides: ["loop"] }, body) });
  const { prompt, events } = await openSession(project, { model: await scriptedModel([say("Hello")]) });
  await prompt();
  expect(events("notice")).toMatchObject([{ text: "mine" }]);
  expect(events("assistant")).toMatchObject([{ text: "Hello" }]);
});

test("a broken namesake leaves the built-in plugin in place", async () => {
  const { workspace } = await open(plugin("threads", { requires: ["nothing"], provides: ["threads"] }, ""));
  expect((await workspace.get("threads")).list()).toEqual([]);
});

test("a plugin opens a point, and loose files contribute to it", async () => {
  const points = {
    greetings: { schema: { type: "object", required: ["name"], properties: { name: { type: "string" } } } },
  };
  const fileKinds = [{ name: "greeting", point: "greetings", patterns: ["greetings/**/*.txt"] }];
  const reader =
    'context.bind("fileKinds", "greeting", (text) => (context.get("trail").push(text), { items: [text ? { name: text } : {}] }));';
  const { project, workspace, trail } = await open({
    ...plugin("a", { points, contributes: { fileKinds } }, reader),
    "greetings/deep/a.txt": "hi",
    "greetings/b.txt": "",
  });
  const names = async () => (await workspace.contributions("greetings")).map(({ name }) => name);
  expect(await names()).toEqual(["hi"]);
  expect(await workspace.problems("greetings")).toMatchObject([{ message: '"name" is missing.' }]);
  project.writeHome({ "greetings/b.txt": "hello" });
  await workspace.reload();
  expect(await names()).toEqual(["hello", "hi"]);
  expect(trail, "an unchanged file is not read twice").toEqual(["", "hi", "hello"]);
});

test("saving a file reloads the workspace, also in a folder that did not exist", async () => {
  const { project, workspace } = await open({});
  await workspace.get("live-reload");
  const descriptions = async () =>
    (await workspace.contributions("agents")).filter(({ name }) => name === "mine").map(({ data }) => data.description);
  for (const description of ["one", "two"]) {
    project.write({ ".sleepycode/agents/mine.yaml": `name: mine\ndescription: ${description}\nprompt: p\n` });
    await expect.poll(descriptions, { timeout: 30_000 }).toEqual([description]);
  }
  project.writeHome({ ...toolPlugin("late", "{}"), "settings.json": { maxSteps: 7 } });
  await expect
    .poll(() => [statusOf(workspace, "late")?.state, workspace.settings.get("maxSteps")], { timeout: 30_000 })
    .toEqual(["ready", 7]);
});
