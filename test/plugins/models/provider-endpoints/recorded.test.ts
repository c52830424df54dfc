// Replays what real servers sent. `REAL_RECORD=1 npm run test:real` records it again.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";
import { serviceDouble } from "../../../support/service.ts";

test.each([
  ["llama-cpp", false, ["model.overflow"]],
  ["ollama", true, ["model.unknown"]],
  ["litellm", false, ["model.overflow", "model.unknown"]],
])("%s: its call, answer, window and errors are understood", async (name, dropsSilently, errors) => {
  const recorded = JSON.parse(fs.readFileSync(join(import.meta.dirname, "fixtures", `${name}.json`), "utf8"));
  const chats = recorded.filter(({ path }) => path.endsWith("/chat/completions"));
  const replies = [...chats.slice(0, 2), ...chats.filter(({ status }) => status >= 400)];
  const server = await serviceDouble(({ path, body, res }) => {
    const { status, type, body: text } = body ? replies.shift() : recorded.find((each) => each.path === path);
    res.writeHead(status, { "content-type": type }).end(text);
  });
  const [project, env] = [tempProject(), { OPENAI_BASE_URL: `${server.url}/v1`, SLEEPYCODE_MODEL: "small" }];
  expect(await project.run(["What colour is the door?"], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("turquoise"),
  });
  const [{ calls, usage }] = project.events("assistant");
  expect(calls).toEqual([{ id: expect.any(String), name: "read_file", arguments: expect.any(String) }]);
  expect(JSON.parse(calls[0].arguments).path).toMatch(/notes\.txt$/);
  expect(usage.input).toBeGreaterThan(200);

  const { workspace } = await project.open({ env });
  const model = await (await workspace.get("models")).open();
  expect(await model.inspect(AbortSignal.timeout(30_000))).toMatchObject({ contextWindow: 2048, dropsSilently });
  for (const code of errors) await expect(ask(workspace)).rejects.toMatchObject({ code });
});
