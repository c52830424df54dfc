import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";

test("a list of many threads follows writes, labels, copies and deletions, and outlives its cache", async () => {
  const project = tempProject();
  const threads = await (await project.open()).workspace.get("threads");
  const first = threads.create();
  const log = await first.lock();
  log.append({ type: "user", text: "Hello" });
  log.release();
  const pathOf = (name) => join(dirname(first.path), name);
  const copy = (id, seconds) => {
    fs.copyFileSync(first.path, pathOf(`${id}.jsonl`));
    fs.utimesSync(pathOf(`${id}.jsonl`), seconds, seconds);
  };
  for (let n = 1; n <= 150; n++) copy(`t${n}`, 1000 * n);
  await threads.delete(first.id);
  const ids = (options?) => threads.list(4, options).map(({ id }) => id);
  expect(ids()).toEqual(["t150", "t149", "t148", "t147"]);
  expect(fs.existsSync(pathOf("order.json"))).toBe(true);

  const writer = await threads.open("t7").lock();
  writer.append({ type: "user", text: "Again" });
  expect(ids()[0]).toBe("t7");
  writer.release();
  await threads.label("t3", { pinned: true });
  await threads.label("t150", { archived: true });
  fs.renameSync(pathOf("t149.jsonl"), pathOf("restored.jsonl"));
  const expected = ["t3", "t7", "restored", "t148"];
  expect([ids(), ids({ archived: true })]).toEqual([expected, ["t150"]]);
  fs.truncateSync(pathOf("order.json"), 40);
  expect(ids()).toEqual(expected);
  expect(ids()).toEqual(expected);
});
