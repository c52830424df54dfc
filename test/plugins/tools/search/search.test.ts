import fs from "node:fs";
import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const FILES = {
  "src/app.ts": "const needle = 1;\r\nuse(needle);\r\n",
  "src/app.md": "A Needle.\n",
  ".config/tool.json": '"needle"\n',
  "build/out.ts": "needle\n",
  ".gitignore": "build/\n",
  ".env": "KEY=needle\n",
  "private/a.ts": "needle\n",
  ".sleepycodeignore": "private/\n",
};

test.each([true, false])("search honours ignore files and hides credential files (repository: %s)", async (git) => {
  const project = tempProject(FILES, { git });
  fs.symlinkSync(project.path(".env"), project.path("link.txt"));
  const use = await toolCaller(project);
  const text = async (input) => (await use("search_text", input)).text;
  expect(await text({ pattern: "needle" })).toBe(
    '.config/tool.json:1:"needle"\nsrc/app.ts:1:const needle = 1;\nsrc/app.ts:2:use(needle);',
  );
  expect(await text({ pattern: "needle", glob: "*.md", ignore_case: true })).toBe("src/app.md:1:A Needle.");
  for (const input of [{ glob: ".env" }, { glob: "build/**" }])
    expect(await text({ pattern: "needle", ...input })).toBe("No matches.");
  for (const path of [".env", "link.txt", "private", ".."])
    expect(await text({ pattern: "needle", path })).toMatch(/denied/);
  expect((await use("search_files", { pattern: "**/*.ts" })).text).toBe("src/app.ts");
  expect((await use("search_files", { pattern: "env" })).text).toBe("No files match.");
});

test("a pattern stays a pattern, a bad one is explained, and results are bounded", async () => {
  const use = await toolCaller(tempProject({ "a.txt": "--version\n" + "hit\n".repeat(500) }));
  expect((await use("search_text", { pattern: "--version" })).text).toBe("a.txt:1:--version");
  expect(await use("search_text", { pattern: "a(" })).toMatchObject({
    status: "failed",
    text: expect.stringMatching(/regex/),
  });
  const many = await use("search_text", { pattern: "hit" });
  expect(many.text.split("\n")).toHaveLength(101);
  expect(many.text).toMatch(/Stopped at 100 results/);
});
