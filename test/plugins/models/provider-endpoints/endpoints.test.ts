import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { ask, HELLO } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const withEndpoints = (endpoints) => tempProject({}, { home: { "settings.json": { endpoints } } });

test("with no model, a run says how to connect one and logs nothing", async () => {
  const project = tempProject();
  const { status, stderr } = await project.run(["Hello"]);
  expect([status, project.logs()]).toEqual([2, []]);
  expect(stderr).toMatch(/OPENAI_BASE_URL[^]*sleepycode login/);
});

test("a plain run makes the chat request and no other", async () => {
  let listings = 0;
  const model = await scriptedModel([], {
    routes: {
      get "/v1/models"() {
        return { data: [], listings: ++listings };
      },
    },
  });
  expect((await tempProject().run(["Hello"], { model })).status).toBe(0);
  expect([model.requests.length, listings]).toEqual([1, 0]);
});

test("each endpoint gets its own key and headers, and ids keep their slashes", async () => {
  const [model, keyed, open] = await Promise.all([scriptedModel(), scriptedModel(), scriptedModel()]);
  const project = withEndpoints({
    work: {
      baseUrl: `${keyed.url}/chat/completions`,
      keyVariable: "WORK_KEY",
      keyHeader: "api-key",
      headers: { "X-Team": "t-${TEAM}" },
    },
    home: { baseUrl: `${open.url}/` },
  });
  const { workspace } = await project.open({ model, env: { WORK_KEY: "work-key", TEAM: "7" } });
  for (const name of ["org/big", "work/org/big", "home/small"]) await ask(workspace, name);
  const seen = ({ requests: [{ model: id, headers }] }) => [
    id,
    headers.authorization,
    headers["api-key"],
    headers["x-team"],
  ];
  expect([model, keyed, open].map(seen)).toEqual([
    ["org/big", "Bearer not-a-real-key", undefined, undefined],
    ["org/big", undefined, "work-key", "t-7"],
    ["small", undefined, undefined, undefined],
  ]);
  await expect(ask((await project.open()).workspace, "big")).rejects.toThrow("work/big or home/big");
});

test("a stored OpenAI key does not go to OPENAI_BASE_URL", async () => {
  const model = await scriptedModel();
  const project = tempProject(
    {},
    { home: { "credentials.json": { version: 1, secrets: { OPENAI_API_KEY: "stored" } } } },
  );
  await ask((await project.open({ env: { OPENAI_BASE_URL: model.url } })).workspace);
  expect([model.requests[0].model, model.requests[0].headers.authorization]).toEqual(["scripted", undefined]);
});

test("models lists discovered, extra and fallback ids, and names an endpoint that is down", async () => {
  const data = [{ id: "b", context_length: 8000, pricing: { prompt: "0.000003", completion: "0.000015" } }];
  const server = await scriptedModel([], { routes: { "/v1/models": { data } } });
  const project = withEndpoints({
    up: { baseUrl: server.url, extraModels: ["a"], fallbackModels: ["unused"] },
    mute: { baseUrl: `${server.url}/none`, fallbackModels: ["c"], contextWindow: 500 },
    down: { baseUrl: `${server.url}/none` },
  });
  const { items, problems } = JSON.parse((await project.run(["models", "--json"])).stdout);
  expect(items.map(({ name, contextWindow, price }) => [name, contextWindow, price])).toEqual([
    ["up/a", undefined, undefined],
    ["up/b", 8000, { input: 3, output: 15 }],
    ["mute/c", 500, undefined],
  ]);
  expect(problems.map(({ path }) => path)).toEqual(["down"]);
  expect((await project.run(["models", "UP/A"])).stdout).toMatch(/^Model.*\nup\/a +unknown +unpriced\n/);
});

test.each([
  ["/v1/models", { data: [{ id: "scripted", max_model_len: 9000 }] }],
  ["/props", { default_generation_settings: { n_ctx: 9000 } }],
  ["/api/v1/models", { models: [{ key: "scripted", loaded_instances: [{ config: { context_length: 9000 } }] }] }],
  ["/model/info", { data: [{ model_name: "scripted", model_info: { max_input_tokens: 9000 } }] }],
])("the window is learned from %s once a conversation is long", async (path, answer) => {
  const model = await scriptedModel([], { routes: { "/v1/models": { data: [] }, [path]: answer } });
  const { workspace } = await tempProject().open({ model });
  await ask(workspace, undefined, { ...HELLO, system: "word ".repeat(3000) });
  expect((await (await workspace.get("models")).open()).info.contextWindow).toBe(9000);
});

test("a base URL that is no address is a configuration error", async () => {
  const { status, stderr } = await tempProject().run(["-m", "x", "Hello"], {
    env: { OPENAI_BASE_URL: "localhost/v1" },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("OPENAI_BASE_URL is not an http")]);
});

test("Claude behind OpenRouter is asked to cache, and no other model is", async () => {
  const model = await scriptedModel();
  const { workspace } = await tempProject().open({ model });
  for (const name of ["custom/anthropic/claude-sonnet-5", "custom/qwen/qwen3"]) await ask(workspace, name);
  expect(model.requests.map((body) => body.cache_control)).toEqual([{ type: "ephemeral" }, undefined]);
});
