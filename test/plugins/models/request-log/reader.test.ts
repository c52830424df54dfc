import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";

const entry = (at, more) => `${JSON.stringify({ version: 1, at, durationMs: 5, model: "m", ...more })}\n`;

test("requests are listed newest first and shown whole, past long, damaged and unfinished lines", async () => {
  const long = "é".repeat(200_000);
  const home = {
    "logs/requests-2027-01-01.jsonl": entry(1, { error: { problem: "Refused." } }),
    "logs/requests-2027-01-02.jsonl": `${entry(2, { request: long })}{"at":\nnull\n${entry(3, { request: "last" })}{"at":4`,
  };
  const project = tempProject({}, { home });
  const json = async (...args) => JSON.parse((await project.run(["requests", ...args, "--json"])).stdout);
  const { items } = await json("list");
  expect(items).toMatchObject([{ at: 3 }, { at: 2 }, { at: 1, error: "Refused." }]);
  expect((await json("show", items[0].id)).request).toBe("last");
  expect((await json("show", items[1].id)).request).toBe(long);
  for (const id of ["2027-01-02:7", "2027-01-03:0", "yesterday"])
    expect((await project.run(["requests", "show", id])).status).toBe(2);
});
