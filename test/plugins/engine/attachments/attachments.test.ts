import fs from "node:fs";
import { expect, test } from "vitest";
import { OPEN_MENTION } from "../../../../kernel/contracts/attachments.ts";
import { scriptedModel } from "../../../support/model-server.ts";
import { openSession, plugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const GIF = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA=";
const attached = (project) => project.events("user")[0].attachments?.filter(({ automatic }) => !automatic) ?? [];

test("mentions attach files, lines, folders and the diff, apart from the user's words", async () => {
  const project = tempProject(
    { "src/a.js": "one\ntwo\nthree\n", "my notes.md": "note", ".env": "KEY=old" },
    { git: true },
  );
  project.write({ "src/a.js": "one\n2\nthree\n", ".env": "KEY=SECRET", "src/new.js": "" });
  const model = await scriptedModel();
  const prompt = 'See @src/a.js:2-3, @"my notes.md" and @src (@diff). Ask me@src or @Component, not `@src/a.js`.';
  expect((await project.run([prompt], { model })).status).toBe(0);
  expect(project.events("user")[0].text).toBe(prompt);
  expect(attached(project)).toEqual([
    { label: "src/a.js:2-3", text: "2\nthree" },
    { label: "my notes.md", text: "note" },
    { label: "src/", text: "src/a.js\nsrc/new.js" },
    { label: "git diff", text: expect.stringMatching(/-two\n\+2[\s\S]*Untracked files:\nsrc\/new.js/) },
  ]);
  expect(JSON.stringify(model.requests)).toContain("<attachment label=");
  expect(JSON.stringify(model.requests)).not.toContain("SECRET");
});

test("a credential file is refused before anything is sent", async () => {
  const model = await scriptedModel();
  const run = await tempProject({ ".env": "KEY=SECRET" }).run(["Read @.env"], { model });
  expect([run.status, model.requests.length]).toEqual([1, 0]);
  expect(run.stderr).toMatch(/credential file/);
});

test("a front end attaches by reference, a plugin adds a kind, and long material is cut", async () => {
  const kind = { contributes: { attachmentKinds: [{ name: "ticket", description: "A ticket", takesValue: true }] } };
  const code =
    'context.bind("attachmentKinds", "ticket", { resolve: async (id) => [{ label: id, text: "x".repeat(70000) }] });';
  const project = tempProject(
    { "lib/sum.js": "", "summary/x.js": "", "sum.pem": "" },
    { home: plugin("tickets", kind, code) },
  );
  const model = await scriptedModel();
  const { session, workspace } = await openSession(project, { model });
  await session.send({
    kind: "prompt",
    text: "Fix @ticket:T-1",
    attachments: [{ label: "", ref: { kind: "image", value: GIF } }],
  });
  expect(attached(project)).toMatchObject([
    { image: { mediaType: "image/gif" } },
    { label: "T-1", text: expect.stringMatching(/10000 more characters were cut/) },
  ]);
  expect(JSON.stringify(model.requests[0])).toContain(GIF);
  const suggestions = await (await workspace.get("attachments")).suggest("sum");
  expect(suggestions.map(({ kind, value }) => `${kind} ${value}`)).toEqual([
    "file lib/sum.js",
    "file summary/x.js",
    "folder summary",
  ]);
});

test("git is never taken from the workspace, and a diff runs no filter that the repository configures", async () => {
  const project = tempProject({ "a.txt": "one\n", ".gitattributes": "a.txt filter=mark\n" }, { git: true });
  project.git("config", "filter.mark.clean", "touch ran; cat");
  project.write({ "a.txt": "two\n" });
  fs.writeFileSync(project.path("git"), "#!/bin/sh\ntouch ran\n", { mode: 0o755 });
  await project.run(["See @diff"], { model: await scriptedModel(), env: { PATH: `.:${process.env.PATH}` } });
  expect([attached(project)[0].text, project.has("ran")]).toEqual([expect.stringContaining("+two"), false]);
});

test("a mention may touch Chinese, Japanese, Korean or Thai text and full-width punctuation", async () => {
  const project = tempProject(
    { "src/a.ts": "1\n2\n", "b.ts": "", "文档/说明.md": "", "メモ.txt": "", "app/(shop)/a.ts": "" },
    { git: true },
  );
  const cases = {
    "请看@src/a.ts的内容": ["src/a.ts"],
    "@src/a.ts、@b.tsを比較して。": ["src/a.ts", "b.ts"],
    "比较@src/a.ts和@b.ts,然后（@diff）": ["src/a.ts", "b.ts", "git diff"],
    "@src/a.ts:2를 고쳐줘": ["src/a.ts:2-2"],
    "ดูไฟล์@b.tsหน่อย": ["b.ts"],
    "读@文档/说明.md里的话，和＠メモ.txtを": ["文档/说明.md", "メモ.txt"],
    "「@file:文档/说明.mdを」@src/の中、@diffも": ["文档/说明.md", "src/", "git diff"],
    "@文档里有什么？See @app/(shop).": ["文档/", "app/(shop)/"],
    "发给me@b.ts或田中@example.com，看@文档/没有.md": [],
  };
  const { prompt, events } = await openSession(project, { model: await scriptedModel() });
  for (const [text, labels] of Object.entries(cases)) {
    await prompt(text);
    const { attachments = [] } = events("user").at(-1);
    expect(
      attachments.flatMap(({ label, automatic }) => (automatic ? [] : label)),
      text,
    ).toEqual(labels);
  }
});

test("the menus of the terminal and the chat open for a mention after such text, and not in an address", () => {
  const typed = (text) => new RegExp(OPEN_MENTION, "u").exec(text)?.[1];
  expect(["请看@sr", "@a.ts和@文", "see @", "me@exa", "@a.ts "].map(typed)).toEqual([
    "sr",
    "文",
    "",
    undefined,
    undefined,
  ]);
});

test("before the first commit, @diff gives the staged files", async () => {
  const project = tempProject({ "a.txt": "staged\n", "b.txt": "", ".env": "KEY=SECRET" });
  project.git("init", "-q");
  project.git("add", "a.txt", ".env");
  expect((await project.run(["Review @diff"], { model: await scriptedModel() })).status).toBe(0);
  expect(attached(project)[0].text).toMatch(/\+\+\+ b\/a.txt[^]*\+staged\nUntracked files:\nb.txt$/);
  expect(attached(project)[0].text).not.toContain("SECRET");
});
