import fs from "node:fs";
import { expect, test } from "vitest";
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
