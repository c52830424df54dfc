import { execFileSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { edit } from "../../../../plugins/tools/files/edit.ts";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { needs } from "../../../support/programs.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";
import { toolCaller } from "../../../support/tools.ts";

test("no tool mixes UTF-8 into a Shift-JIS file, or splits one of its characters", async () => {
  // The second byte of the comment's last character is that of a backslash.
  const content = Buffer.from("// \x93\xfa\x95\x5c\nint a;\n", "latin1");
  const project = tempProject({ "a.c": content });
  const use = await toolCaller(project);
  for (const [tool, input] of [
    ["edit_file", { old_string: "int a;", new_string: "int a; // 変数" }],
    ["edit_file", { old_string: "\\", new_string: "/", replace_all: true }],
    ["write_file", { content: "// 変数\n" }],
    ["apply_patch", { input: "*** Begin Patch\n*** Update File: a.c\n int a;\n+// 変数\n*** End Patch" }],
  ])
    expect((await use(tool, { path: "a.c", ...input })).text).toMatch(/it is not UTF-8/);
  expect(project.bytes("a.c")).toEqual(content);
  await use("edit_file", { path: "a.c", old_string: "int a", new_string: "int b" });
  expect(project.bytes("a.c").toString("latin1")).toBe("// \x93\xfa\x95\x5c\nint b;\n");
});

test.each(["LE", "BE"])("UTF-16 %s is read, edited and overwritten as it is, with readable diffs", async (order) => {
  const encoded = (text) => {
    const units = Buffer.from(`\ufeff${text}`, "utf16le");
    return order === "BE" ? units.swap16() : units;
  };
  const project = tempProject({ "a.txt": encoded("one\r\ntwo\r\n"), "b.txt": encoded("old\r\n") });
  const model = await scriptedModel([
    call("read_file", { path: "a.txt" }),
    call("edit_file", { path: "a.txt", old_string: "two", new_string: "二\n😀" }),
    call("write_file", { path: "b.txt", content: "new\n" }),
  ]);
  await project.run(["-y", "Go"], { model });
  expect(model.toolResults()[0]).toBe("1\tone\n2\ttwo");
  expect([project.bytes("a.txt"), project.bytes("b.txt")]).toEqual([
    encoded("one\r\n二\r\n😀\r\n"),
    encoded("new\r\n"),
  ]);
  expect(project.events("tool-start")[1].effects[0].diff).toContain("+二");
  expect((await project.run(["diff"])).stdout).toContain("+二");
  await project.run(["undo"]);
  expect(project.bytes("a.txt")).toEqual(encoded("one\r\ntwo\r\n"));
});

test.runIf(process.platform === "linux")("extended attributes survive an edit and its undo", async () => {
  needs("python3");
  const project = tempProject({ "a.txt": "one\n" });
  const python = (code) =>
    execFileSync("python3", ["-c", `import os; ${code}`], { cwd: project.root, encoding: "utf8" });
  python("os.setxattr('a.txt', 'user.tag', b'red')");
  const state = () => [project.read("a.txt"), python("print(os.getxattr('a.txt', 'user.tag').decode(), end='')")];
  const model = await scriptedModel([call("edit_file", { path: "a.txt", old_string: "one", new_string: "three" })]);
  await project.run(["-y", "Go"], { model });
  expect(state()).toEqual(["three\n", "red"]);
  await project.run(["undo"]);
  expect([state(), fs.readdirSync(project.root)]).toEqual([["one\n", "red"], ["a.txt"]]);
});

test("text that looks alike matches only if it is unique, and the file's characters stay", async () => {
  const project = tempProject({ "a.md": "It\u2019s 9\u202fAM \u2014 cafe\u0301 time.\n\u201cx\u201d \u201ex\u201d\n" });
  const use = await toolCaller(project);
  const change = (old_string, new_string) => use("edit_file", { path: "a.md", old_string, new_string });
  await change("It's 9 AM - caf\u00e9 time", "It's 10 AM - caf\u00e9 hour");
  expect((await change('"x"', "y")).text).toMatch(/matches 2 places/);
  expect((await change("AM - cafe", "y")).text).toMatch(/not found/);
  expect(project.read("a.md")).toBe("It\u2019s 10\u202fAM \u2014 cafe\u0301 hour.\n\u201cx\u201d \u201ex\u201d\n");
});

test("a quote in plain characters changes only what the model changed", async () => {
  const pairs = [
    ["'", "\u2019"],
    [" ", "\u00a0"],
    ["-", "\u2013"],
    ["\u00e9", "e\u0301"],
    ["e\u0301", "\u00e9"],
    ["한", "한".normalize("NFD")],
    ["a", "a"],
  ];
  const text = fc.array(fc.constantFrom(...pairs), { maxLength: 8 });
  const property = fc.asyncProperty(text, text, text, async (outside, head, tail) => {
    const side = (some, which) => some.map((pair) => pair[which]).join("");
    const quote = (which, word) => `<${side(head, which)}${word}${side(tail, which)}>`;
    const file = (word) => Buffer.from(side(outside, 1) + quote(1, word) + side(outside, 0));
    const { after } = await edit(file("OLD"), { old_string: quote(0, "OLD"), new_string: quote(0, "NEW") }, "f");
    expect(after).toEqual(file("NEW"));
  });
  await fc.assert(property, runs(4, 300));
});

test("JSON given as an object or a list is written as text, with its numbers and order", async () => {
  const project = tempProject();
  const use = await toolCaller(project);
  await use("write_file", '{"path":"a.json","content":{"b":12345678901234567890,"1":[1.0]}}');
  await use("write_file", { path: "b.json", content: [] });
  expect(project.read("a.json")).toBe('{\n  "b": 12345678901234567890,\n  "1": [\n    1.0\n  ]\n}\n');
  expect(project.read("b.json")).toBe("[]\n");
  expect((await use("write_file", { path: "c.json", content: null })).status).toBe("failed");
});
