import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say, scriptedModel } from "../../../support/model-server.ts";
import { refuse } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

test("request logs are off until asked for, then contain each attempt without secrets", async () => {
  const model = await scriptedModel([say("Hi"), refuse(500, { message: "Broke" })]);
  const project = tempProject();
  const folder = join(project.home, "logs");
  await project.run(["Hello"], { model });
  expect(existsSync(folder)).toBe(false);

  await project.run(["--set", "requestLogs=true", `Try not-a-real-key or sk-${"a".repeat(24)} please`], { model });
  const text = readFileSync(join(folder, readdirSync(folder)[0]), "utf8");
  expect(text).not.toMatch(/not-a-real-key|sk-a/);
  expect(text).toContain("please");
  expect(
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { version: 1, model: "custom/scripted", error: { code: "model.outage" } },
    { reply: { text: "Done." } },
  ]);
});
