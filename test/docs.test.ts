import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, sep } from "node:path";
import { expect, test } from "vitest";
import { readBuiltIns } from "../scripts/built-ins.ts";
import { generatedPages } from "../scripts/generated-pages.ts";
import { call, scriptedModel } from "./support/model-server.ts";
import { REPO, tempProject } from "./support/project.ts";

const read = (path) => readFileSync(join(REPO, path), "utf8");
const PAGES = [
  "README.md",
  ...readdirSync(join(REPO, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name.replaceAll(sep, "/")}`),
];

test("each example for newcomers is under 20 lines, and does what its page says", async () => {
  const examples = [...read("docs/extending/overview.md").matchAll(/^`(\S+)`\n\n```\w+\n(.*?)```/gms)];
  expect(examples).toHaveLength(9);
  for (const [, , text] of examples) expect(text.split("\n").length).toBeLessThan(20);
  const files = Object.fromEntries(examples.map(([, path, text]) => [`.sleepycode/${path}`, text]));
  const project = tempProject({ ...files, "a.txt": "one two three" }, { git: true });
  await project.run(["trust"]);
  const env = { PATH: [join(REPO, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  const run = async (args, ...steps) => {
    const model = await scriptedModel(steps);
    const { status, stderr } = await project.run(args, { model, env });
    expect(status, stderr).toBe(0);
    return model;
  };

  const model = await run(
    ["-y", "/issue 12"],
    call("use_skill", { name: "release-notes" }),
    call("write_file", { path: "package-lock.json", content: "" }),
    call("mcp__files__read_text_file", { path: project.path("a.txt") }),
    call("count_words", { path: "a.txt" }),
  );
  expect(model.requests[0].messages[1].content).toContain("Read issue 12,");
  expect(model.toolResults()).toEqual(
    [/Added, Changed/, /run npm install/, /one two three/, /3 a\.txt/].map((each) => expect.stringMatching(each)),
  );
  const writes = ["db/1.sql", "b.txt"].map((path) => call("write_file", { path, content: "" }));
  await run(["-y", "--agent", "migrator", "Add a table"], ...writes);
  expect([project.has("db/1.sql"), project.has("b.txt")]).toEqual([true, false]);
  await run(["tasks", "run", "dependencies"], call("write_file", { path: "updated.txt", content: "" }));
  expect(project.git("log", "--all", "--name-only")).toContain("updated.txt");
  expect((await project.run(["-m", "echo/any", "Say it"])).stdout).toBe("Messages: 1\n");
});

test("every link between pages leads to a file, and to a heading where it names one", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(REPO, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page} ${link}`];
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("the generated pages match the manifests: `npm run docs` updates them", async () => {
  for (const [path, text] of Object.entries(generatedPages(await readBuiltIns()))) expect(read(path)).toBe(text);
});
