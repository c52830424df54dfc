import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

const plugin = (folder, code, contributes = { commands: [{ name: "mine", description: "Mine" }] }) => ({
  [`${folder}/plugin.yaml`]: { id: folder.split("/").at(-1), apiVersion: 1, main: "index.mjs", contributes },
  [`${folder}/index.mjs`]: code,
});
const THROWS = 'export function activate() {\n  throw new Error("No luck");\n}\n';

async function json(project, ...args) {
  const run = await project.run([...args, "--json"]);
  return { status: run.status, ...JSON.parse(run.stdout) };
}

test("plugins list says what loaded and why not, with the problems of loose files", async () => {
  const home = {
    "plugins/bad/plugin.yaml": "id: bad\napiVersion: 1\nrequires: [nothing]\n",
    "agents/odd.yaml": "name: [",
  };
  const project = tempProject(plugin(".sleepycode/plugins/theirs", THROWS), { home });
  const { items, problems } = await json(project, "plugins", "list");
  const named = (name) => items.find((item) => item.name === name);
  expect(named("cli")).toMatchObject({ source: "built-in", state: "active" });
  expect(named("bad")).toMatchObject({ source: "user", state: "broken", reason: expect.stringContaining('"nothing"') });
  expect(named("theirs")).toMatchObject({
    state: "untrusted",
    path: project.path(".sleepycode/plugins/theirs/plugin.yaml"),
  });
  expect(problems).toContainEqual(expect.objectContaining({ path: expect.stringContaining("odd.yaml") }));
});

test("validate runs a plugin's code only once it is trusted, and trust can be taken back", async () => {
  const project = tempProject(plugin(".sleepycode/plugins/theirs", THROWS));
  expect((await project.run(["plugins", "validate"])).status).toBe(0);
  expect(await json(project, "trust", "--list")).toMatchObject({
    trusted: false,
    items: [{ path: project.path(".sleepycode/plugins/theirs") }],
  });
  expect((await project.run(["trust"])).stdout).toContain("theirs");
  for (const folder of [[], [".sleepycode/plugins/theirs"]])
    expect(await project.run(["plugins", "validate", ...folder])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("index.mjs:2: No luck"),
    });
  expect(await json(project, "trust", "--revoke")).toMatchObject({ trusted: false });
  expect((await project.run(["plugins", "validate"])).status).toBe(0);
});

test("validate checks a folder that is not installed without running it", async () => {
  const project = tempProject({
    ...plugin("draft", THROWS),
    "typo/plugin.yaml": "id: typo\napiVersion: 1\ncontributs: {}\n",
  });
  expect(await project.run(["plugins", "validate", "draft"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("was not run"),
  });
  expect(await project.run(["plugins", "validate", "typo"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/plugin.yaml:3: .*"contributes"/),
  });
  expect((await project.run(["plugins", "validate", "absent"])).status).toBe(1);
});

test("doctor works with broken settings and with a health check that throws", async () => {
  const code = `export function activate(context) {
    context.bind("healthChecks", "fine", async () => [{ name: "Fine", status: "ok", detail: "Yes" }]);
    context.bind("healthChecks", "faulty", async () => { throw new Error("No luck"); });
  }`;
  const checks = plugin("plugins/checks", code, { healthChecks: [{ name: "faulty" }, { name: "fine" }] });
  const { status, items, problems } = await json(
    tempProject({}, { home: { ...checks, "settings.json": '{\n"maxSteps": }' } }),
    "doctor",
  );
  expect(status).toBe(1);
  expect(Object.fromEntries(items.map((item) => [item.name, item.status]))).toMatchObject({
    Home: "ok",
    "User settings": "error",
    faulty: "error",
    Fine: "ok",
  });
  expect(problems).toMatchObject([{ line: 2 }]);
});

test("settings shows origins and hides credentials", async () => {
  const endpoints = { work: { baseUrl: "http://me:hunter2@127.0.0.1:1/v1", headers: { "X-Key": "hunter2" } } };
  const project = tempProject({}, { home: { "settings.json": { maxSteps: 9, endpoints } } });
  const { stdout } = await project.run(["settings", "--agent", "plan"], { env: { SLEEPYCODE_MODEL: "m" } });
  for (const row of [
    /maxSteps +user +9/,
    /agent +flag +"plan"/,
    /model +environment +"m"/,
    /approvalMode +default +"ask"/,
    /X-Key/,
  ])
    expect(stdout).toMatch(row);
  expect(stdout).not.toContain("hunter2");
});

test.each(["doctor", "tokens", "context"])("%s asks the server for a window that no run has learnt", async (name) => {
  const [project, model] = [tempProject(), await scriptedModel([], { contextWindow: 54_321 })];
  await project.run(["Hello"], { model });
  expect((await project.run([name], { model })).stdout).toContain("54,321");
  expect(model.requests).toHaveLength(1);
});
