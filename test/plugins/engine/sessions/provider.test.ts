// A thread's history goes to another provider only when the user chooses that.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { API_KEY, sleepyDouble } from "../../models/provider-sleepyai/double.ts";

const savedModel = ({ home }) => JSON.parse(fs.readFileSync(join(home, "settings.json"), "utf8")).model;

/** A thread that began on SleepyAI, and an endpoint that would take any model's name. */
async function begun(flags = []) {
  const [sleepy, endpoint, project] = [await sleepyDouble(), await scriptedModel(), tempProject()];
  const signedIn = { ...sleepy.env, SLEEPYAI_API_KEY: API_KEY };
  expect((await project.run([...flags, "A private question"], { env: signedIn })).status).toBe(0);
  const withEndpoint = { ...sleepy.env, OPENAI_BASE_URL: endpoint.url };
  return { endpoint, project, withEndpoint, withBoth: { ...signedIn, ...withEndpoint } };
}

test.each([[[]], [["-m", "sleepyai/auto"]], [["-m", "auto"]], [["-m", "light"]]])(
  "after signing out, nothing goes to another endpoint until a model is chosen (began with %j)",
  async (flags) => {
    const { endpoint, project, withEndpoint: env } = await begun(flags);
    for (const words of [["--continue", "More"], ["compact"]])
      expect(await project.run(words, { env })).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("sleepyai"),
      });
    expect([endpoint.requests, project.events("user").length]).toEqual([[], 1]);
    const moved = await project.run(["--continue", "-m", "scripted", "More"], { env });
    expect([moved.stderr, endpoint.requests.length]).toEqual([expect.stringContaining("now uses custom/scripted"), 1]);
  },
);

test("a new thread does not send SleepyAI's model name to another endpoint either", async () => {
  const { endpoint, project, withEndpoint: env } = await begun();
  expect((await project.run(["-m", "sleepyai/auto", "Hello"], { env })).stderr).toContain("needs sleepyai");
  expect(endpoint.requests).toEqual([]);
});

test("when the default moves to another provider, the thread stays and says so", async () => {
  const { endpoint, project, withBoth } = await begun();
  const { status, stderr } = await project.run(["--continue", "More"], {
    env: { ...withBoth, SLEEPYCODE_MODEL: "scripted" },
  });
  expect([status, stderr, endpoint.requests]).toEqual([0, expect.stringContaining("stays with sleepyai/auto"), []]);
  expect(project.events("choices").at(-1).values.model).toBe("sleepyai/auto");
});

/** A thread that began on one endpoint, while the saved model is at another. */
async function awayFromDefault(model = "other/big") {
  const [own, other] = [await scriptedModel(), await scriptedModel()];
  const settings = {
    model,
    endpoints: { own: { baseUrl: own.url }, other: { baseUrl: other.url } },
    tiers: { own: { light: "small" }, other: { light: "tiny" } },
  };
  const project = tempProject({}, { home: { "settings.json": settings } });
  await project.run(["-m", "own/big", "A private question"]);
  const used = () => [own, other].map(({ requests }) => requests.map((request) => request.model));
  return { own, project, used, goOn: (...words) => project.run(["--continue", ...words]) };
}

test.each([
  ["given as a flag", "other/big", [["-m", "light", "More"]]],
  ["with a default that is not connected", "anthropic/claude-sonnet-5-6", [["-m", "light", "More"]]],
  ["after a pick", "other/big", [["/model own/huge"], ["-m", "light", "More"]]],
  ["picked", "other/big", [["/model light"], ["More"]]],
])("a tier names no provider, so it is that of the thread's own: %s", async (_, saved, runs) => {
  const { goOn, used } = await awayFromDefault(saved);
  for (const words of [...runs, ["And more"]]) await goOn(...words);
  expect(used()).toEqual([["big", "small", "small"], []]);
  expect((await goOn("/model")).stdout).toContain("own/small");
});

test.each([
  ["own/big", "own/small", [["big", "small"], []]],
  ["other/big", "other/tiny", [["big"], ["tiny"]]],
])(
  "a tier that is saved as the default in a chat on %s gives new threads the same model",
  async (flag, name, models) => {
    const { project, used } = await awayFromDefault();
    const { stdout } = await project.run(["-m", flag, "/model light --default"]);
    expect(stdout).toContain(`This thread and new ones now use ${name}`);
    await project.run(["Hello"]);
    expect([savedModel(project), used()]).toEqual([name, models]);
  },
);

/** A thread on the only endpoint, which has no tiers and takes any model's name. */
async function onOneEndpoint() {
  const own = await scriptedModel();
  const project = tempProject(
    {},
    { home: { "settings.json": { model: "own/big", endpoints: { own: { baseUrl: own.url } } } } },
  );
  await project.run(["Hello"]);
  return project;
}

test("a tier that the provider does not have leaves the saved model as it is", async () => {
  const project = await onOneEndpoint();
  expect((await project.run(["/model light --default"])).stdout).toContain("new ones now use own/big");
  expect(savedModel(project)).toBe("own/big");
});

test("/login sets up the model that -m names, unless that is another provider's", async () => {
  const [project, second] = [await onOneEndpoint(), await scriptedModel()];
  const login = async (model, line) => {
    await project.run(["-m", model, `/login ${line} --key-variable NEW`], { env: { NEW: "new-key" } });
    return savedModel(project);
  };
  expect(await login("second/wanted", `endpoint --name second --url ${second.url}`)).toBe("second/wanted");
  expect(await login("own/huge", "own")).toBe("own/huge");
  expect(await login("second/wanted", "own")).toBe("own/huge");
});

test.runIf(hasTerminal)(
  "a tier follows a pick in a thread that has no message yet, and a new key keeps it",
  async () => {
    const { project, used } = await awayFromDefault();
    const terminal = openTerminal(project, ["-m", "other/big"], { env: { NEW: "new-key" } });
    await terminal.sees("approval:");
    for (const [line, answer] of [
      ["/login own --key-variable NEW", "Its key is read from NEW"],
      ["/new", /new thread/i],
      ["/model own/big", "now uses own/big"],
      ["/model light", "now uses own/small"],
      ["/login own --key-variable NEW", "Your model is still own/small"],
      ["Hello", /Hello[^]*Done\./],
    ]) {
      terminal.enter(line);
      await terminal.sees(answer);
    }
    const [own, other] = used();
    expect([savedModel(project), own.at(-1), other]).toEqual(["other/big", "small", []]);
  },
);

test("an inline edit takes a tier from the thread's provider", async () => {
  const { own, project, goOn, used } = await awayFromDefault();
  await goOn("/model light");
  const { workspace } = await project.open();
  const [{ id }] = await (await workspace.get("threads")).list();
  const session = (await workspace.get("sessions")).open(id);
  const request = {
    path: project.path("a.js"),
    before: "",
    selected: "let a;",
    after: "",
    instruction: "Rename",
    session,
  };
  own.add(say("<NEW_CODE>two</NEW_CODE>"));
  await (await workspace.get("code-assist")).rewrite(request, new AbortController().signal);
  expect(used()).toEqual([["big", "small"], []]);
});

test("a new key for the thread's provider keeps the thread's tier and the default model", async () => {
  const { project, goOn } = await awayFromDefault();
  await goOn("/model light");
  const { stdout } = await project.run(["--continue", "/login own --key-variable NEW"], { env: { NEW: "new-key" } });
  expect(stdout).toContain("Your model is still own/small.");
  expect(savedModel(project)).toBe("other/big");
});

test("a tier follows a pick that moves the thread", async () => {
  const { goOn, used } = await awayFromDefault();
  await goOn("/model other/big");
  expect((await goOn("-m", "light", "More")).stderr).toContain("now uses other/tiny");
  expect(used()).toEqual([["big"], ["tiny"]]);
});

test.each([
  [[], ["big", "big", "small", "big"]],
  [
    ["-m", "light"],
    ["big", "small", "small", "small"],
  ],
])("a subagent's tier is that of its parent's provider (with %j)", async (flags, models) => {
  const { own, goOn, used } = await awayFromDefault();
  own.add(call("spawn_subagents", { tasks: [{ agent: "explorer", prompt: "Look around" }] }));
  await goOn("-y", "--no-route", ...flags, "More");
  expect(used()).toEqual([models, []]);
});

test("a tier does not move a thread whose provider is gone", async () => {
  const { endpoint, project, withEndpoint: env } = await begun();
  expect((await project.run(["--continue", "-m", "light", "More"], { env })).status).toBe(2);
  expect(endpoint.requests).toEqual([]);
});

test("another host behind the same name is another provider, and another port only gets a notice", async () => {
  const [first, second, project] = [await scriptedModel(), await scriptedModel(), tempProject()];
  await project.run(["Hello"], { model: first });
  expect(await project.run(["--continue", "More"], { model: second })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(new URL(second.url).host),
  });
  const elsewhere = { url: second.url.replace("127.0.0.1", "localhost") };
  expect((await project.run(["--continue", "More"], { model: elsewhere })).stderr).toContain("custom at 127.0.0.1");
  expect(second.requests).toHaveLength(1);
  expect((await project.run(["--continue", "-m", "scripted", "More"], { model: elsewhere })).status).toBe(0);
});
