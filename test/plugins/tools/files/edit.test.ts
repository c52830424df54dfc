import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { edit } from "../../../../plugins/tools/files/edit.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const posix = process.platform !== "win32";

test.each([
  ["replacement patterns are plain text", "A old B", "old", "x$'y $& $$", "A x$'y $& $$ B"],
  ["a byte that is not UTF-8 survives", "x=1\n\x99\n", "x=1", "x=2", "x=2\n\x99\n"],
  ["LF matches a CRLF file, and new lines get CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\nc\r\n"],
  ["mixed endings stay as they were", "a\r\nb\nc\r\n", "a\nb\nc", "a\nB\nc", "a\r\nB\nc\r\n"],
  ["the BOM and a missing final newline survive", "\xef\xbb\xbfone\ntwo", "one", "1", "\xef\xbb\xbf1\ntwo"],
  [
    "trailing space is forgiven",
    "if (a) {  \n  b();\n}\n",
    "if (a) {\n  b();",
    "if (a) {\n  c();",
    "if (a) {  \n  c();\n}\n",
  ],
  [
    "spaces for tabs take the file's tabs",
    "\tif (a) {\n\t\tb();\n\t}\n",
    "if (a) {\n    b();\n}",
    "if (a) {\n    b();\n    c();\n}",
    "\tif (a) {\n\t\tb();\n\t\tc();\n\t}\n",
  ],
])("%s", async (_, before, old_string, new_string, after) => {
  const project = tempProject({ "f.txt": bytes(before) });
  const result = await (await toolCaller(project))("edit_file", { path: "f.txt", old_string, new_string });
  expect(result.status, result.text).toBe("done");
  expect(project.bytes("f.txt")).toEqual(bytes(after));
});

test("an ambiguous or absent match changes nothing and shows the nearest text", async () => {
  const content = "const port = 80;\nlog(port);\nlog(port);\n";
  const project = tempProject({ "a.js": content });
  const use = await toolCaller(project);
  const twice = await use("edit_file", { path: "a.js", old_string: "log(port);", new_string: "" });
  expect(twice.text).toMatch(/matches 2 places[\s\S]*2\tlog\(port\)/);
  const absent = await use("edit_file", { path: "a.js", old_string: "const prot = 80;", new_string: "x" });
  expect(absent.text).toMatch(/not found[\s\S]*1\tconst port = 80;/);
  expect(project.read("a.js")).toBe(content);
  await use("edit_file", { path: "a.js", old_string: "log(", new_string: "show(", replace_all: true });
  expect(project.read("a.js")).toBe(content.replaceAll("log(", "show("));
});

test.runIf(posix)("mode, symbolic links and hard links survive, and no draft is left", async () => {
  const project = tempProject({ "run.sh": "echo 1\n", "twin.txt": "a\n" });
  fs.chmodSync(project.path("run.sh"), 0o751);
  fs.symlinkSync("run.sh", project.path("link.sh"));
  fs.linkSync(project.path("twin.txt"), project.path("other.txt"));
  const use = await toolCaller(project);
  await use("edit_file", { path: "link.sh", old_string: "1", new_string: "2" });
  await use("edit_file", { path: "twin.txt", old_string: "a", new_string: "b" });
  expect([project.read("run.sh"), project.read("other.txt")]).toEqual(["echo 2\n", "b\n"]);
  expect(fs.statSync(project.path("run.sh")).mode & 0o777).toBe(0o751);
  expect(fs.readlinkSync(project.path("link.sh"))).toBe("run.sh");
  expect(fs.readdirSync(project.root).sort()).toEqual(["link.sh", "other.txt", "run.sh", "twin.txt"]);
});

const line = fc.string({ unit: fc.constantFrom("a", "b", " ", "\t", "$", "&", "\x99", "\xc3\xa9"), maxLength: 8 });
const lines = fc
  .array(fc.tuple(line, fc.constantFrom("\n", "\r\n")), { maxLength: 6 })
  .map((all) => all.flat().join(""));
const words = fc.string({ unit: fc.constantFrom("x", "$", "&", "'", "1", "é", " "), maxLength: 10 });

test("an edit changes only the bytes that it matches", async () => {
  const property = fc.asyncProperty(fc.boolean(), lines, lines, line, words, async (bom, head, tail, end, text) => {
    const around = (middle) =>
      Buffer.concat([bytes((bom ? "\xef\xbb\xbf" : "") + head), Buffer.from(middle), bytes(tail + end)]);
    const { after } = await edit(around("TARGET"), { old_string: "TARGET", new_string: text }, "f");
    expect(after).toEqual(around(text));
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});

test("a quote with the wrong indentation changes only the line that differs", async () => {
  const depths = fc.array(fc.nat(3), { minLength: 2, maxLength: 6 });
  const property = fc.asyncProperty(
    depths,
    fc.nat(),
    fc.constantFrom("\t", "  "),
    fc.constantFrom("\n", "\r\n"),
    async (levels, pick, unit, ending) => {
      const changed = pick % levels.length;
      const block = (indent, base, eol, mark) =>
        levels.map((level, at) => `${indent.repeat(level + base)}line${at}${at === changed ? mark : ""};`).join(eol);
      const file = (mark) => Buffer.from(`top${ending}${block(unit, 1, ending, mark)}${ending}end${ending}`);
      const request = { old_string: block("    ", 0, " \n", ""), new_string: block("    ", 0, " \n", "!") };
      const { after } = await edit(file(""), request, "f");
      expect(after.toString().replace(/!; /, "!;")).toBe(file("!").toString());
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 300 });
});
