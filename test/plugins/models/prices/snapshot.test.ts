import { join } from "node:path";
import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { priceAt, Snapshot } from "../../../../plugins/models/prices/snapshot.ts";
import { costOf } from "../../../../plugins/models/spending/money.ts";
import { REPO, tempProject } from "../../../support/project.ts";

test("the snapshot prices every token-priced model as the registry does", async () => {
  const snapshot = new Snapshot(join(REPO, "dist/prices"));
  const differing = [];
  let compared = 0;
  for (const provider of await waitForUpdate())
    for (const { id } of provider.models)
      for (const [input, time] of [
        [50_000, "2026-12-01T03:00Z"],
        [300_000, "2026-12-01T20:00Z"],
      ]) {
        const tokens = { input_tokens: input, cache_read_tokens: 9000, cache_write_tokens: 2000, output_tokens: 700 };
        const expected = calcPrice(tokens, id, { providerId: provider.id, timestamp: new Date(time) });
        const listed = snapshot.find(provider.id, id);
        const price = listed && priceAt(listed, input, Date.parse(time));
        if (!price || expected?.model_price.requests_kcount) continue;
        compared++;
        const cost = costOf({ input, cacheRead: 9000, cacheWrite: 2000, output: 700 }, price);
        if (!(Math.abs(cost - expected?.total_price) < 1e-9))
          differing.push([provider.id, id, cost, expected?.total_price]);
      }
  expect(differing).toEqual([]);
  expect(compared).toBeGreaterThan(3000);
});

test("a gateway's closed model has its maker's price, and a self-hosted one has none", async () => {
  const prices = await (await tempProject().open()).workspace.get("prices");
  const priceOf = async (id, address = "http://127.0.0.1:4000/v1") =>
    (await prices.of({ provider: "custom", id, address })).price;
  expect((await priceOf("anthropic/claude-sonnet-5")).input).toBe(
    calcPrice({ input_tokens: 1e6 }, "claude-sonnet-5").total_price,
  );
  for (const id of ["gpt-oss-120b", "deepseek-chat", "mistral-7b"]) expect(await priceOf(id)).toBeUndefined();
  expect(await priceOf("deepseek-chat", "https://api.deepseek.com")).toBeDefined();
});
