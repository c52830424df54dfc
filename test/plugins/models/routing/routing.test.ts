import { expect, test } from "vitest";
import { tierOfPrompt } from "../../../../plugins/models/routing/difficulty.ts";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { refuse, slash } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const settings = {
  tiers: { custom: { light: "small", medium: "scripted", heavy: "large" } },
  prices: {
    small: { input: 1, cacheRead: 0.1, cacheWrite: 1.25, output: 5 },
    scripted: { input: 3, cacheRead: 0.3, output: 15 },
  },
  contextWindow: 1_000_000,
};
const tiered = () => tempProject({}, { home: { "settings.json": settings } });
const [EASY, USUAL, HARD] = ["What is this project?", "Fix the test", "Refactor the parser"];

async function chat(script, prompts, flags?) {
  const model = await scriptedModel(script);
  const { workspace } = await tiered().open({ model, flags });
  const session = (await workspace.get("sessions")).create();
  for (const text of prompts)
    await (text.startsWith("/") ? slash(workspace, text, { session }) : session.send({ kind: "prompt", text }));
  return model.requests.map((body) => body.model);
}

test.each([
  ["Where is the config read?", "light"],
  ["What is wrong with sum.js?", "medium"],
  ["修复失败的测试", "medium"],
  ["Update api.ts, db.ts, ui.tsx and cli.ts", "heavy"],
])("%s is %s", (prompt, tier) => expect(tierOfPrompt(prompt)).toBe(tier));

test("each turn gets its tier with no extra request, and continuing keeps it", async () =>
  expect(await chat([], [EASY, USUAL, HARD, "yes"])).toEqual(["small", "scripted", "large", "large"]));

test("a light turn that runs long moves up", async () =>
  expect(await chat(Array(4).fill(call("list_directory", { path: "." })), [EASY])).toEqual([
    ...Array(4).fill("small"),
    "scripted",
  ]));

test("a move down is made only where it beats the warm cache", async () => {
  const after = (prompt_tokens) =>
    chat([{ text: "Hi", usage: { prompt_tokens, completion_tokens: 9 } }], [USUAL, EASY]);
  expect(await after(3000)).toEqual(["scripted", "small"]);
  expect(await after(150_000)).toEqual(["scripted", "scripted"]);
});

test("/route off, a model outside the tiers, a named tier and --no-route each stop routing", async () => {
  expect(await chat([], ["/route off", EASY, "/route on", HARD])).toEqual(["scripted", "large"]);
  expect(await chat([], [EASY], { model: "other" })).toEqual(["other"]);
  expect(await chat([], ["/model heavy", EASY])).toEqual(["large"]);
  const model = await scriptedModel();
  await tiered().run(["--no-route", EASY], { model });
  expect(model.requests[0].model).toBe("scripted");
});

test("a tier that the account does not cover gives way to the chosen model for the rest of the run", async () => {
  const script = [refuse(429, { message: "Quota exceeded for metric: requests, limit: 0" }), call("list_directory")];
  expect(await chat(script, [HARD])).toEqual(["large", "scripted", "scripted"]);
});
