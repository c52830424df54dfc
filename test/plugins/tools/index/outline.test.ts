import fc from "fast-check";
import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const SAMPLES = {
  "a.ts": [
    'import { b } from "./b.ts";\nexport * from "./c";\nexport interface Shape { area(): number }\nexport class Box {\n  open() { const local = 1; }\n}\nexport const make = () => 1;\ntype Id = string;\nnamespace Util { export function pad() {} }\n',
    "Imports: ./b.ts, ./c|3-3 interface Shape|3-3 method Shape.area|4-6 class Box|5-5 method Box.open|7-7 function make|8-8 type Id|9-9 module Util|9-9 function Util.pad",
  ],
  "a.tsx": ["export default function App() { return <p />; }\n", "1-1 function App"],
  "a.js": [
    'const fs = require("fs");\nexports.load = function () {};\nOld.prototype.run = function () {};\nconst { x } = y;\n',
    "Imports: fs|2-2 function load|3-3 method Old.run",
  ],
  "a.py": [
    "import os.path\nfrom . import b, c\nfrom ..d import e\nLIMIT = 3\n@tag\nclass Box:\n    def open(self):\n        local = 1\n",
    "Imports: os.path, .b, .c, ..d|4-4 variable LIMIT|6-8 class Box|7-8 method Box.open",
  ],
  "a.go": [
    'package a\nimport (\n"fmt"\n"x.org/y/z"\n)\ntype Box struct{}\nfunc (b *Box) Open() {}\nfunc New() {}\nconst Max = 1\n',
    "Imports: fmt, x.org/y/z|6-6 type Box|7-7 method Box.Open|8-8 function New|9-9 variable Max",
  ],
  "a.rs": [
    "use crate::b::{C, D};\npub struct Bag<T>(T);\nimpl<T> Bag<T> {\n  fn open(&self) {}\n}\ntrait Shape { fn area(); }\n",
    "Imports: crate::b|2-2 struct Bag|4-4 method Bag.open|6-6 interface Shape|6-6 method Shape.area",
  ],
  "A.java": [
    "import java.util.List;\nclass Box {\n  int size;\n  Box() {}\n  void open() {}\n  enum Lid { UP; void flip() {} }\n}\n",
    "Imports: java.util.List|2-7 class Box|4-4 method Box.Box|5-5 method Box.open|6-6 enum Box.Lid|6-6 method Lid.flip",
  ],
  "a.c": [
    '#include "b.h"\n#define MAX 3\ntypedef struct { int x; } point;\nstruct box { int y; };\nint close_box(void);\nstatic char *open_box(struct box *b) { return 0; }\n',
    "Imports: b.h|2-2 macro MAX|3-3 type point|4-4 struct box|5-5 function close_box|6-6 function open_box",
  ],
  "a.cpp": [
    "namespace app {\ntemplate <class T> class Box { void open(); };\nint &Bag::size() { return n; }\n}\n",
    "1-4 module app|2-2 class app.Box|2-2 method Box.open|3-3 method Bag.size",
  ],
  "A.cs": [
    "using System.IO;\nnamespace App {\n  class Box {\n    int Size { get; }\n    void Open() {}\n  }\n}\n",
    "Imports: System.IO|2-7 module App|3-6 class App.Box|4-4 property Box.Size|5-5 method Box.Open",
  ],
  "a.rb": ['require_relative "b"\nclass Box\n  def open; end\nend\n', "Imports: ./b|2-4 class Box|3-3 method Box.open"],
  "a.php": [
    "<?php\nuse App\\Lid;\nclass Box { function open() {} }\n",
    "Imports: App\\Lid|3-3 class Box|3-3 method Box.open",
  ],
  "a.sh": ["deploy() { true; }\n", "1-1 function deploy"],
  "saved.py": ["\ufeffdef größe():\r\n    pass\r\n", "1-2 function größe"],
};

test("each language's imports and definitions are outlined, without locals", async () => {
  const files = Object.fromEntries(Object.entries(SAMPLES).map(([path, [text]]) => [path, text]));
  const use = await toolCaller(tempProject(files));
  for (const [path, [, outline]] of Object.entries(SAMPLES))
    expect.soft((await use("file_outline", { path })).text.replaceAll("\n", "|"), path).toBe(outline);
});

test("a protected file and one with no grammar are refused with the reason", async () => {
  const use = await toolCaller(tempProject({ "notes.txt": "a", "x.ts": "class X {}", ".sleepycodeignore": "x.ts" }));
  expect((await use("file_outline", { path: "notes.txt" })).text).toContain("not in a language that supports outlines");
  expect((await use("file_outline", { path: "x.ts" })).text).toContain("Access denied");
});

test("source that is cut and mixed at random is still indexed, and its symbols lie within their files", async () => {
  const pieces = Object.values(SAMPLES).flatMap(([text]) => [
    ...text.split(/(?<=[\s({])/),
    ...text.split(/(?<=\n)/),
    text,
  ]);
  const source = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "grapheme" })), {
    maxLength: 80,
    size: "max",
  });
  const names = Object.keys(SAMPLES);
  const files = Object.fromEntries(
    fc
      .sample(source, { seed: 7, numRuns: 280 })
      .map((parts, at) => [`${at}/${names[at % names.length]}`, parts.join("")]),
  );
  const index = await (await tempProject(files).open()).workspace.get("code-index");
  const hits = await index.symbols("o", { waitMs: Infinity, limit: 1000 });
  expect(await index.info()).toMatchObject({ state: "ready", files: 280 });
  expect(hits.length).toBeGreaterThan(10);
  for (const { path, line, endLine, name } of hits)
    expect(
      files[path]
        .split("\n")
        .slice(line - 1, endLine)
        .join("\n"),
    ).toContain(name);
});
