import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { plugin } from "../../../support/plugins.ts";
import { tempFolder, tempProject } from "../../../support/project.ts";

const GREETER = { description: "Greets", contributes: { commands: [{ name: "greet", description: "Greet" }] } };
const greeter = (word) =>
  plugin(
    "greeter",
    GREETER,
    `require("fs").writeFileSync("loaded", ""); context.bind("commands", "greet", async () => ({ text: "${word}" }));`,
    ".",
  );
const atRoot = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path.replace("./greeter/", ""), text]));

test("plugins new makes one that works at once, with a test that can fail, and trusts nothing else", async () => {
  const project = tempProject({ "a.txt": "one two", ".sleepycode/hooks.json": { pre_tool: "touch ran" } });
  expect((await project.run(["plugins", "new", "words"])).status).toBe(0);
  const model = await scriptedModel([call("words_count", { path: "a.txt" })]);
  await project.run(["Count them"], { model });
  expect([model.lastToolResult(), project.has("ran")]).toEqual(["2 words", false]);
  expect((await project.run(["trust", "--list"])).stdout).toMatch(/is not trusted/);
  expect(await project.run(["plugins", "test", "words"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/pass 1/),
  });
  expect(project.read(".sleepycode/plugins/words/plugin.yaml")).toContain("icon: symbol-numeric");
  const main = ".sleepycode/plugins/words/index.mjs";
  project.write({ [main]: project.read(main).replace("} words`", "} w`") });
  expect((await project.run(["plugins", "test", "words"])).status).toBe(1);
});

test("install shows what is declared and runs nothing; then disable, enable and remove", async () => {
  const source = tempProject(atRoot(greeter("Hello")), { git: true });
  const project = tempProject();
  const plugins = (...args) => project.run(["plugins", ...args]);
  const greeting = async () => (await project.run(["greet"])).stdout.trim();
  const asked = await plugins("install", source.root);
  expect([asked.status, asked.stderr]).toEqual([
    2,
    expect.stringMatching(/runs with your user permissions[\s\S]*Adds commands: greet/),
  ]);
  expect(fs.existsSync(join(project.home, "plugins", "greeter"))).toBe(false);
  expect([(await plugins("install", pathToFileURL(source.root).href, "-y")).status, project.has("loaded")]).toEqual([
    0,
    false,
  ]);
  expect(await greeting()).toBe("Hello");

  source.write({ "plugin.yaml": "id: greeter\n" });
  expect((await plugins("install", source.root, "-y")).stderr).toMatch(/plugin\.yaml:1: "apiVersion" is missing/);
  source.write(atRoot(greeter("Hi")));
  fs.symlinkSync(project.userFolder, source.path("out"), "junction");
  expect([(await plugins("install", source.root, "-y")).stderr, await greeting()]).toEqual([
    expect.stringMatching(/points outside the plugin's folder/),
    "Hello",
  ]);
  fs.unlinkSync(source.path("out"));
  await plugins("install", source.root, "-y");
  await plugins("disable", "greeter");
  expect(await greeting()).toBe("");
  await plugins("enable", "greeter");
  expect(await greeting()).toBe("Hi");
  await plugins("remove", "greeter", "-y");
  expect(fs.readdirSync(join(project.home, "plugins"))).toEqual([]);
  expect((await plugins("remove", "files", "-y")).stderr).toMatch(/built in/);
});

test("a user's plugin adds a provider", async () => {
  const provider = `{ isConnected: async () => true, listModels: async () => [], complete: async (id, { messages }) => ({ text: id + " heard " + messages.length, calls: [], finish: "stop", model: "echo/" + id }) }`;
  const home = plugin(
    "echo",
    { contributes: { providers: [{ name: "echo", description: "Echo" }] } },
    `context.bind("providers", "echo", ${provider});`,
  );
  expect((await tempProject({}, { home }).run(["-m", "echo/one", "Say it"])).stdout).toBe("one heard 1\n");
});

test("a user's plugin replaces the loop", async () => {
  const loop = `{ run: async (run) => void run.log.append({ type: "assistant", text: "My loop", calls: [], finish: "stop", model: "none" }) }`;
  const model = await scriptedModel();
  const { stdout } = await tempProject(
    {},
    { home: plugin("mine", { provides: ["loop"] }, `context.provide("loop", ${loop});`) },
  ).run(["Say it"], { model });
  expect([stdout, model.requests]).toEqual(["My loop\n", []]);
});

test("a plugin that was disabled and removed starts enabled when it is made again", async () => {
  const project = tempProject({ ".sleepycode/settings.json": { disabledPlugins: ["browser"] } });
  await project.run(["trust", "-y"]);
  const { workspace } = await project.open();
  const commands = await workspace.get("commands");
  const input = { workspace, dialogs: { confirm: async () => true }, signal: new AbortController().signal };
  const stateAfter = async (...verbs) => {
    for (const verb of verbs) await commands.runSlash(`/plugins ${verb}`, input);
    return workspace.plugins().find(({ id }) => id === "words")?.state;
  };
  expect(await stateAfter("new words", "disable words")).toBe("disabled");
  await stateAfter("remove words");
  expect(JSON.parse(project.read(".sleepycode/settings.json")).disabledPlugins).toEqual(["browser"]);

  project.write({ ".sleepycode/settings.json": {} });
  await workspace.trust.grant();
  expect(await stateAfter("new words --user", "disable words", "remove words", "new words --user")).toBe("ready");
  await stateAfter("disable words");
  fs.rmSync(join(project.home, "plugins", "words"), { recursive: true });
  await workspace.reload();
  expect(await stateAfter("new words")).toBe("ready");

  await stateAfter("disable words");
  expect((await project.run(["--dir", tempFolder(), "plugins", "new", "words"])).stdout).toContain("It is disabled");
  await workspace.reload();
  expect(await stateAfter()).toBe("disabled");
});
