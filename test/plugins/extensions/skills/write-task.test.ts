import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO } from "../../../support/project.ts";

const read = (path) => readFileSync(join(REPO, path), "utf8");

test("the write-task skill explains every key of a task, and how to run tasks in the background", () => {
  const skill = read("skills/write-task/SKILL.md");
  const keys = Object.keys(JSON.parse(read("schemas/task.schema.json")).properties);
  expect(keys.filter((key) => !new RegExp(`\`${key}[\`:]`).test(skill))).toEqual([]);
  expect(skill).toContain("`sleepycode tasks enable`");
});
