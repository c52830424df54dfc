import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { globFilter } from "../../../../plugins/tools/search/globs.ts";
import { ripgrep } from "../../../../plugins/tools/search/ripgrep.ts";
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
  for (const glob of [".env", "private/**"])
    expect(await text({ pattern: "needle", glob })).toMatch(/^Nothing was searched.*Protected files/);
  expect(await text({ pattern: "needle", glob: "**/*.ts" })).not.toContain("build");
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

test("folder names with brackets and parentheses match in globs, which keep their usual meaning too", async () => {
  const pages = [
    "app/(shop)/cart/page.tsx",
    "app/[...slug]/page.tsx",
    "app/[id]/page.js",
    "app/[[...all]]/[post-id].ts",
  ];
  const use = await toolCaller(tempProject(Object.fromEntries([...pages, "lib/b.ts"].map((path) => [path, "hit\n"]))));
  const cases = {
    "app/(shop)/**": pages[0],
    "app/(shop)": pages[0],
    "app/(shop)/**/*.@(ts|tsx)": pages[0],
    "app/[...slug]/*": pages[1],
    "**/[...slug]/[o-q]age.ts[xy]": pages[1],
    "[id]": pages[2],
    "app/[id]/": pages[2],
    "app/[[...all]]/[post-id].ts": pages[3],
    "lib/[a-c].ts": "lib/b.ts",
    "!app/{(shop),[...slug],[id],[[...all]]}/**": "lib/b.ts",
  };
  for (const [glob, path] of Object.entries(cases)) {
    expect((await use("search_files", { pattern: glob })).text, glob).toBe(path);
    expect((await use("search_text", { pattern: "hit", glob })).text, glob).toBe(`${path}:1:hit`);
  }
});

test("any route's own path, used as a glob, selects its files", () => {
  const name = fc.constantFrom(
    "(shop)",
    "(.)photo",
    "(..)(..)a",
    "[id]",
    "[...slug]",
    "[[...a]]",
    "[user-id]",
    "@modal",
    "a (1)",
    "$id",
    "+page",
    "[id=int]",
  );
  const property = fc.property(fc.array(name, { minLength: 1, maxLength: 8 }), (names) => {
    const path = `${names.join("/")}/page.ts`;
    for (const glob of [path, `${names.join("/")}/*`, `${names[0]}/**`])
      expect(globFilter(glob)({ below: path, fromRoot: path, absolute: `/${path}` }), glob).toBe(true);
  });
  fc.assert(property, { seed: 17 });
});

test("such folder names also work in .sleepycodeignore, an agent's editPaths and a hook's paths", async () => {
  const home = {
    "agents/pages.yaml": 'description: Pages\nprompt: Edit pages.\neditPaths: ["app/(shop)/**", "app/[...slug]"]\n',
    "hooks/keep.yaml": 'on: before-tool\nmatch: { paths: ["app/(shop)/[...rest]/*"] }\naction: block\n',
  };
  const project = tempProject({ ".sleepycodeignore": "app/(a)/[...key]/\n", "app/(a)/[...key]/a.ts": "" }, { home });
  const use = await toolCaller(project, { overrides: { agent: "pages" } });
  const statuses = { "(shop)": "done", "[...slug]": "done", other: "denied", "(shop)/[...rest]": "denied" };
  for (const [folder, status] of Object.entries(statuses))
    expect((await use("write_file", { path: `app/${folder}/a.ts`, content: "" })).status, folder).toBe(status);
  expect((await use("read_file", { path: "app/(a)/[...key]/a.ts" })).text).toContain(".sleepycodeignore");
});

test.each([true, false])("a search aimed inside an ignored folder searches it (repository: %s)", async (git) => {
  const files = {
    ".gitignore": "node_modules\ndist/\n*.log\n",
    ".venv/.gitignore": "*\n",
    ".venv/lib/click.py": "needle\n",
    ".venv/lib/.env": "needle\n",
    "node_modules/.pnpm/ky/dist/index.js": "needle\n",
    "node_modules/.pnpm/ky/readme.md": "needle\n",
    "src/a.ts": "",
    "src/run.log": "needle\n",
  };
  const project = tempProject(files, { git });
  fs.symlinkSync(".pnpm/ky", project.path("node_modules/ky"));
  const use = await toolCaller(project);
  const text = async (input) => (await use("search_text", { pattern: "needle", ...input })).text;
  for (const input of [
    { path: ".venv" },
    { path: ".venv/lib" },
    { glob: ".venv/**/*.py" },
    { path: ".venv", glob: "lib/*" },
  ])
    expect(await text(input)).toBe(".venv/lib/click.py:1:needle");
  expect(await text({ path: "node_modules" })).toMatch(/dist\/index.js:1:needle\n.*readme.md/);
  expect(await text({ glob: "node_modules/ky/**/*.js" })).toBe("node_modules/ky/dist/index.js:1:needle");
  for (const input of [{ path: "src" }, { glob: "{src/*.log,src/*.ts}" }])
    expect(await text(input)).toMatch(/^Only ignored files have matches.*such as src\/run.log/);
  expect(await text({ path: "src", pattern: "absent" })).toBe("No matches.");
  expect(await text({ glob: "*.log" })).toMatch(/^Nothing was searched.*such as src\/run.log/);
  expect((await use("search_files", { pattern: "*.py", path: ".venv" })).text).toBe(".venv/lib/click.py");
  expect((await use("search_files", { pattern: "click" })).text).toMatch(/^Only ignored files match.*click.py/);
});

test("binary files and a glob that selects nothing are not reported as having no matches", async () => {
  const use = await toolCaller(tempProject({ "a.txt": "text\n", "out.txt": "\0\nneedle\n", "doc.pdf": "%PDF\0" }));
  const text = async (input) => (await use("search_text", { pattern: "needle", ...input })).text;
  for (const input of [{}, { path: "out.txt" }]) expect(await text(input)).toMatch(/^Only binary files match.*out.txt/);
  for (const input of [{ glob: "*.pdf" }, { path: "doc.pdf" }])
    expect(await text(input)).toMatch(/^No text was searched/);
  expect(await text({ glob: "*.rs" })).toMatch(/^Nothing was searched, because the glob \*.rs selects no file/);
  expect(await text({ pattern: "absent" })).toBe("No matches.");
});

test.runIf(process.platform === "linux")(
  "ripgrep that ends early without a message is not taken to have searched",
  async () => {
    const project = tempProject({ "a.txt": "needle\n" });
    // The preprocessor is a child of the real ripgrep, and so can end it.
    fs.writeFileSync(project.path("stop"), "#!/bin/sh\nkill -KILL $PPID\n", { mode: 0o755 });
    const query = {
      target: project.path("a.txt"),
      separator: "\n",
      env: {},
      signal: new AbortController().signal,
    } as const;
    await expect(
      ripgrep({ ...query, args: [`--pre=${project.path("stop")}`, "-e", "needle"] }, () => true),
    ).rejects.toThrow("ripgrep was stopped by SIGKILL. Search with run_command instead.");
    const gone = { ...query, target: project.path("gone"), args: ["-e", "needle"] };
    expect(await ripgrep(gone, () => true)).toEqual({ isComplete: false });
  },
);

test("a search finds names that look like the ones given", async () => {
  const name = "Bob\u2019s/Shot 1\u202fAM.txt";
  const use = await toolCaller(tempProject({ [name]: "needle\n" }));
  for (const pattern of ["Shot 1 AM.txt", "* AM.txt", "Bob's/*"])
    expect((await use("search_files", { pattern })).text).toBe(name);
  for (const input of [{ path: "Bob's/Shot 1 AM.txt" }, { glob: "Bob's" }])
    expect((await use("search_text", { pattern: "needle", ...input })).text).toBe(`${name}:1:needle`);
});
