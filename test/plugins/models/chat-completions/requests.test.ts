import { expect, test } from "vitest";
import { say, scriptedModel } from "../../../support/model-server.ts";
import { ask, HELLO, refuse, streamOf } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const TOOLS = [{ name: "look", description: "", input: { type: "object" } }];

test("sampling settings are sent only when set, zero included, and tools can be turned off", async () => {
  const model = await scriptedModel();
  await ask((await tempProject().open({ model })).workspace, undefined, { ...HELLO, tools: TOOLS });
  expect(Object.keys(model.requests[0])).toEqual(["model", "stream", "stream_options", "tools", "messages"]);

  const flags = {
    temperature: 0,
    topP: 0.9,
    topK: 20,
    minP: 0.1,
    presencePenalty: 1,
    repetitionPenalty: 1.1,
    toolCalling: false,
  };
  await ask((await tempProject().open({ model, flags })).workspace, undefined, { ...HELLO, tools: TOOLS });
  expect(model.requests[1]).toMatchObject({
    temperature: 0,
    top_p: 0.9,
    top_k: 20,
    min_p: 0.1,
    presence_penalty: 1,
    repetition_penalty: 1.1,
  });
  expect(model.requests[1].tools).toBeUndefined();
});

test("a parameter that a 400 names is dropped or renamed, and that is remembered", async () => {
  const model = await scriptedModel([
    refuse(400, { message: "Unsupported value: 'temperature' does not support 0.2" }),
    refuse(400, { message: "Not supported with this model.", param: "max_tokens" }),
  ]);
  const project = tempProject();
  const flags = { temperature: 0.2, topP: 0.5, maxOutputTokens: 99 };
  for (const _ of [1, 2]) await ask((await project.open({ model, flags })).workspace);
  expect(model.requests).toHaveLength(4);
  for (const { temperature, top_p, max_tokens, max_completion_tokens } of model.requests.slice(2))
    expect([temperature, top_p, max_tokens, max_completion_tokens]).toEqual([undefined, 0.5, undefined, 99]);
});

test("images in results follow all the results of their step", async () => {
  const model = await scriptedModel();
  const images = [{ mediaType: "image/png", base64: "AAAA" }];
  const messages = [
    { role: "user", text: "See", images },
    { role: "assistant", text: "", calls: ["a", "b"].map((id) => ({ id, name: "look", arguments: "{broken" })) },
    { role: "tool", callId: "a", name: "look", text: "picture", images },
    { role: "tool", callId: "b", name: "look", text: "words" },
  ];
  await ask((await tempProject().open({ model })).workspace, undefined, { ...HELLO, messages });
  const sent = model.requests[0].messages;
  expect(sent.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "tool", "user"]);
  for (const index of [1, 5]) expect(sent[index].content[1].image_url.url).toBe("data:image/png;base64,AAAA");
  expect(sent[2].tool_calls[0].function.arguments).toBe("{}");
});

test("reasoning and signatures go back only to the model that made them", async () => {
  const extra_content = { google: { thought_signature: "sig" } };
  const deltas = [
    { reasoning_content: "hm" },
    { tool_calls: [{ id: "c", function: { name: "look", arguments: "{}" } }] },
    { tool_calls: [{ extra_content }] },
  ];
  const model = await scriptedModel([streamOf(deltas, "stop"), say("a"), say("b")]);
  const { workspace } = await tempProject().open({ model });
  const reply = await ask(workspace);
  const messages = [
    ...HELLO.messages,
    { role: "assistant", ...reply },
    { role: "tool", callId: "c", name: "look", text: "ok" },
  ];
  await ask(workspace, undefined, { ...HELLO, messages });
  await ask(workspace, "other", { ...HELLO, messages });
  expect(model.requests[1].messages[2]).toMatchObject({ reasoning_content: "hm", tool_calls: [{ extra_content }] });
  expect(JSON.stringify(model.requests[2])).not.toMatch(/reasoning_content|sig/);
});
