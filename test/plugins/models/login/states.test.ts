import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { serviceDouble } from "../../../support/service.ts";

const HELLO = { system: "", messages: [{ role: "user", text: "Hi" }], tools: [] };

test("a provider's state comes from a free check and from real requests, and belongs to one key", async () => {
  // Under /open, anyone may list the models.
  const server = await serviceDouble(({ path, headers, json, events }) => {
    const isGood = headers.authorization === "Bearer good-key" || headers["x-api-key"] === "good-key";
    if (path.startsWith("/down")) return json(503, { error: { message: "Overloaded" } });
    if (!isGood && path !== "/open/models") return json(401, { error: { message: "Invalid API key" } });
    if (path === "/poor/chat/completions") return json(402, { error: { message: "Insufficient credits" } });
    if (path.endsWith("/models")) return json(200, { data: [{ id: "m" }] });
    events([{ choices: [{ delta: { content: "Hello" }, finish_reason: "stop" }] }]);
  });
  const endpoint = (path, keyVariable) => ({ baseUrl: server.url + path, keyVariable });
  const settings = {
    anthropicBaseUrl: server.url,
    openaiApiUrl: `${server.url}/v1`,
    bedrockRegion: "us-east-1",
    bedrockBaseUrl: `${server.url}/bedrock`,
    endpoints: {
      strict: endpoint("/v1", "GOOD_KEY"),
      open: endpoint("/open", "BAD_KEY"),
      down: endpoint("/down", "GOOD_KEY"),
    },
  };
  const project = tempProject({}, { home: { "settings.json": settings } });
  const env = { GOOD_KEY: "good-key", BAD_KEY: "bad-key", ANTHROPIC_API_KEY: "bad-key" };
  const { workspace } = await project.open({ env });
  const [states, secrets, models] = await Promise.all(
    ["provider-states", "secrets", "models"].map((token) => workspace.get(token)),
  );
  await secrets.set("OPENAI_API_KEY", "old-key");

  const { providers, offers } = await states.list();
  expect(providers.map(({ name, state, uses }) => `${name} ${state} ${uses}`)).toEqual([
    ...["strict", "open", "down", "anthropic", "openai"].map((name) => `${name} unchecked key`),
    "bedrock unchecked cloud",
  ]);
  expect(JSON.stringify(providers)).not.toMatch(/(good|bad|old)-key/);
  expect(providers[3]).toMatchObject({ keyPlace: "ANTHROPIC_API_KEY in your environment", canDisconnect: false });
  expect(providers[4]).toMatchObject({ keyPlace: undefined, canDisconnect: true });
  expect(offers.map(({ name }) => name)).toEqual(expect.arrayContaining(["sleepyai", "gemini", "endpoint"]));
  expect(offers.map(({ name }) => name)).not.toContain("anthropic");
  // Neither a provider that is not set up, nor a cloud's credential chain, is tried without being asked for.
  expect(await states.check("gemini", { fresh: true })).toBeUndefined();
  expect((await states.check("bedrock")).state).toBe("unchecked");
  expect(server.requests).toEqual([]);

  const check = async (name) => (await states.check(name)).state;
  const names = ["strict", "open", "down", "anthropic", "openai"];
  expect(await Promise.all(names.map(check))).toEqual(["working", "unchecked", "failing", "rejected", "rejected"]);
  const { length } = server.requests;
  await Promise.all(names.map(check));
  expect(server.requests).toHaveLength(length);
  expect(server.requests.filter(({ body }) => body)).toEqual([]);

  const send = async (name) => (await models.open(name)).complete(HELLO, { signal: new AbortController().signal });
  await expect(send("open/m")).rejects.toThrow("Invalid API key");
  expect((await states.check("open", { fresh: true })).state).toBe("rejected");
  await secrets.set("OPENAI_API_KEY", "good-key");
  expect((await states.list()).providers[4].state).toBe("unchecked");
  await send("openai/gpt-4o");
  expect((await states.list()).providers[4].state).toBe("working");
  await workspace.saveSetting(["endpoints", "poor"], endpoint("/poor", "GOOD_KEY"));
  await expect(send("poor/m")).rejects.toThrow("Insufficient credits");
  expect((await states.check("poor")).state).toBe("failing");
});
