import fs from "node:fs";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyHunks } from "../../../../plugins/tools/files/patch/hunks.ts";
import { parsePatch } from "../../../../plugins/tools/files/patch/parse.ts";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";
import { toolCaller } from "../../../support/tools.ts";

const patch = (...lines) => ({ input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
const update = (path, ...lines) => [`*** Update File: ${path}`, ...lines].join("\n");
const patched = (before, hunks) =>
  applyHunks(Buffer.from(before), parsePatch(patch(update("f", hunks)).input)[0].hunks, "f").after.toString();
const editTools = (model) =>
  model.requests[0].tools.map((tool) => tool.function.name).filter((name) => /^(edit_file|apply_patch)$/.test(name));

test.each([
  ["gpt-5.1-codex", "apply_patch"],
  ["gpt-4.1-mini", "apply_patch"],
  ["gpt-oss:20b", "apply_patch"],
  ["gpt-4o", "edit_file"],
  ["qwen3-coder", "edit_file"],
])("%s is offered only %s", async (id, tool) => {
  const model = await scriptedModel();
  await tempProject().run(["Go"], { model, env: { SLEEPYCODE_MODEL: `openai/${id}` } });
  expect(editTools(model)).toEqual([tool]);
});

test("one patch adds, updates, moves and deletes, and one undo takes it back", async () => {
  const files = { "a.txt": "\ufeffone\r\ntwo", "old.sh": "echo 1\n", "gone.txt": "x\n" };
  const project = tempProject(files);
  fs.chmodSync(project.path("old.sh"), 0o755);
  const { mode } = fs.statSync(project.path("old.sh"));
  const input = patch(
    "*** Add File: new/b.txt\n+b\n+",
    update("a.txt", "@@", " one", "-two", "+2", "+3"),
    update("old.sh", "*** Move to: bin/new.sh", "-echo 1", "+echo 2"),
    "*** Delete File: gone.txt",
  );
  const model = await scriptedModel([call("apply_patch", input)]);
  await project.run(["-y", "Go"], { model });
  expect(model.lastToolResult()).toBe(
    "Created new/b.txt (2 lines).\nEdited a.txt at line 2.\nMoved old.sh to bin/new.sh. Edited bin/new.sh at line 1.\nDeleted gone.txt.",
  );
  expect(["new/b.txt", "a.txt", "bin/new.sh"].map((path) => project.read(path))).toEqual([
    "b\n\n",
    "\ufeffone\r\n2\r\n3",
    "echo 2\n",
  ]);
  expect([fs.statSync(project.path("bin/new.sh")).mode, project.has("gone.txt"), project.has("old.sh")]).toEqual([
    mode,
    false,
    false,
  ]);
  await project.run(["undo"]);
  expect(Object.fromEntries(fs.readdirSync(project.root).map((name) => [name, project.read(name)]))).toEqual(files);
});

test("a patch that fails anywhere changes nothing, and every failure is named", async () => {
  const project = tempProject({ "a.txt": "one\n", "b.txt": "two\n" });
  const use = await toolCaller(project);
  const good = update("a.txt", "-one", "+1");
  for (const [input, reason] of [
    [patch(good, update("b.txt", "-tow", "+2"), "*** Delete File: c"), /b\.txt: .*Hunk 1: .*1\ttwo.*c does not exist/s],
    [patch(good, update("b.txt", "*** Move to: a.txt")), /another section/],
    [patch(good, "*** Add File: .env\n+A=1"), /denied/],
    [patch(good, "oops"), /line 5 of the patch/],
    [{ input: `*** Begin Patch\n${good}` }, /End Patch/],
    [patch(good, "*** Add File: dir/\n+d"), /dir\/ is a folder path/],
    [patch(good, "*** Add File: b.txt/x/d\n+d"), /b\.txt is a file, not a folder/],
    // This one fails only as it is written.
    [
      patch(good, update("b.txt", "*** Move to: sub/"), "*** Add File: new/c\n+c", "*** Add File: new/c/d\n+d"),
      /No file was changed/,
    ],
  ])
    expect((await use("apply_patch", input)).text).toMatch(reason);
  expect([project.read("a.txt"), fs.readdirSync(project.root)]).toEqual(["one\n", ["a.txt", "b.txt"]]);
});

test.each([
  [
    "headers choose the place",
    "class A:\n def f():\n  x\nclass B:\n def f():\n  x\n",
    "@@ class B\n@@  def f():\n-  x\n+  y",
    "class A:\n def f():\n  x\nclass B:\n def f():\n  y\n",
  ],
  [
    "hunks may share a header",
    "x\ndef g():\n a\n b\n",
    "@@ def g\n- a\n+ 1\n@@ def g\n- b\n+ 2",
    "x\ndef g():\n 1\n 2\n",
  ],
  [
    "context may begin above the header",
    "@x\ndef g():\n a\n",
    "@@ def g\n @x\n def g():\n- a\n+ b",
    "@x\ndef g():\n b\n",
  ],
  ["End of File chooses the last place", "x\ny\nx\n", "-x\n+z\n*** End of File", "x\ny\nz\n"],
  ["repeated hunks go in order", "x\nx\n", "@@\n-x\n+a\n@@\n-x\n+b", "a\nb\n"],
  ["unique hunks may be out of order", "a\nb\n", "@@\n-b\n+2\n@@\n-a\n+1", "1\n2\n"],
  ["hunks may share context", "a\nb\nc\n", "@@\n-a\n+1\n b\n@@\n b\n-c\n+3", "1\nb\n3\n"],
  ["lines with no context go at the end", "a", "@@\n+b", "a\nb"],
  ["an empty line is context", "a\n\nb\n", "@@ -1,3 +1,3 @@\n a\n\n-b\n+c\n", "a\n\nc\n"],
  ["the file's indentation is kept", "\tif a:\n\t\tb\n", " if a:\n     b\n+    c", "\tif a:\n\t\tb\n\t\tc\n"],
  ["the file's quotes are kept", "it\u2019s\nit\u2019s 1\n", " it's\n-it's 1\n+it's 2", "it\u2019s\nit\u2019s 2\n"],
])("%s", (_, before, hunks, after) => expect(patched(before, hunks)).toBe(after));

test("a hunk that is wrong in its details must match one place", () => {
  expect(() => patched("  x\n\tx\n", "-x\n+y")).toThrow(/several places/);
  expect(() => patched("x\nx\n", "@@ missing\n-x\n+y")).toThrow(/several places/);
});

test("a hunk never changes lines above its header, and a header that is not there is reported", async () => {
  const source = "def f():\n    return 3\n\n\ndef g():\n    return 2\n\n\nend = 1\n";
  const project = tempProject({ "a.py": source });
  const use = await toolCaller(project);
  const text = async (...lines) => (await use("apply_patch", patch(update("a.py", ...lines)))).text;
  const hunk = "-    return 3\n+    return 4";
  for (const earlier of [[], ["-end = 1", "+end = 2"]])
    expect(await text(...earlier, "@@ def g():", hunk)).toMatch(/below its @@ line.*6\t {4}return 2/s);
  expect(project.read("a.py")).toBe(source);
  expect(await text("@@ def nosuch():", hunk)).toMatch(/at line 2\. The @@ line of hunk 1 is not in the file/);
  expect(await text("*** Move to: sub/")).toBe("Moved a.py to sub/a.py.");
});

test("the patch between two files turns one into the other", () => {
  const lines = fc.array(
    fc.tuple(fc.constantFrom("", " ", "@@", "*** ", "é", "+"), fc.constantFrom("keep", "keep", "keep", "drop", "add")),
    { minLength: 1, maxLength: 30 },
  );
  const property = fc.property(lines, fc.constantFrom("\n", "\r\n"), (all, ending) => {
    const side = (without) =>
      `top\n${all.map(([start, fate], at) => (fate === without ? "" : `${start}${at}\n`)).join("")}`;
    const [before, after] = [side("add"), side("drop")];
    fc.pre(before !== after);
    const hunks = structuredPatch("", "", before, after, "", "", { context: 1 }).hunks.flatMap((hunk) => [
      "@@",
      ...hunk.lines,
    ]);
    expect(patched(before.replaceAll("\n", ending), hunks.join("\n"))).toBe(after.replaceAll("\n", ending));
  });
  fc.assert(property, runs(5, 300));
});

test("an agent that may use edit_file edits by patch, within its limits", async () => {
  const agent = "description: Edits\nprompt: Edit.\ntools: [read_file, edit_file]\neditPaths: [src]\n";
  const project = tempProject({ "src/a": "a\n", b: "b\n" }, { home: { "agents/editor.yaml": agent } });
  const steps = [
    update("src/a", "-a", "+1"),
    update("b", "-b", "+2"),
    "*** Delete File: src/a",
    "*** Add File: src/c\n+c",
  ];
  const model = await scriptedModel(steps.map((step) => call("apply_patch", patch(step))));
  await project.run(["-y", "--agent", "editor", "Go"], { model, env: { SLEEPYCODE_MODEL: "openai/gpt-5" } });
  expect(editTools(model)).toEqual(["apply_patch"]);
  expect(model.toolResults()).toEqual(
    [/^Edited/, /may change only/, /denied.*delete_file/, /denied.*write_file/].map((each) =>
      expect.stringMatching(each),
    ),
  );
});

test.runIf(process.platform !== "win32")(
  "hooks see each file of a patch, and allow it only if they allow every file",
  async () => {
    const home = {
      "hooks/allow.yaml": "on: before-tool\nmatch: { tools: [edit_file], paths: [a, b] }\naction: allow\n",
      "hooks.json": JSON.stringify({
        PostToolUse: [{ matcher: "Edit|Write|MultiEdit", hooks: [{ command: "cat >> seen; echo >> seen" }] }],
      }),
      "settings.json": '{ "claudeHooks": true }',
    };
    const project = tempProject({ a: "1\n", b: "1\n", c: "1\n" }, { home });
    const both = (other, from, to) =>
      call("apply_patch", patch(update("a", `-${from}`, `+${to}`), update(other, "-1", "+2")));
    const model = await scriptedModel([both("b", 1, 2), both("c", 2, 3)]);
    await project.run(["Go"], { model });
    expect(["a", "b", "c"].map((name) => project.read(name))).toEqual(["2\n", "2\n", "1\n"]);
    expect(
      project
        .read("seen")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject(
      ["a", "b"].map((name) => ({ tool_name: "Edit", tool_input: { file_path: project.path(name), new_string: "2" } })),
    );
  },
);

test("a secret that the patch quotes as [redacted] keeps its value", async () => {
  const secret = "hunter2-Zx81-very-secret";
  const project = tempProject({ ".env": `API_TOKEN=${secret}\n`, "a.py": `token = "${secret}"\nport = 1\n` });
  const use = await toolCaller(project);
  await use("apply_patch", patch(update("a.py", ' token = "[redacted]"', "-port = 1", "+port = 2")));
  expect(project.read("a.py")).toBe(`token = "${secret}"\nport = 2\n`);
});
