import fc from "fast-check";
import { expect, test } from "vitest";
import { displayOf, MAX_CHARACTERS, MAX_ROWS, resultContents } from "../../../../ui/chat/result-content.ts";

const shown = (view, output, more = {}) =>
  resultContents({ tool: "t", status: "done", effects: [], output, ...more }, view);

test("a table comes from the details or from JSON text", () => {
  const rows = [
    { name: "a", size: 0, tags: ["x"] },
    { name: "b", size: null },
  ];
  const columns = [{ key: "size", title: "Size" }, { key: "name" }];
  expect(shown({ type: "table", from: "rows", columns }, "Two.", { details: { rows } })).toEqual([
    {
      type: "table",
      headings: ["Size", "name"],
      rows: [
        ["0", "a"],
        ["", "b"],
      ],
      omitted: 0,
    },
  ]);
  expect(shown({ type: "table" }, JSON.stringify(rows))).toMatchObject([
    {
      headings: ["name", "size", "tags"],
      rows: [
        ["a", "0", '["x"]'],
        ["b", "", ""],
      ],
    },
  ]);
});

test("paths and locations are links, and other lines stay text", () => {
  const linesOf = (...args) => shown(...args)[0].lines;
  expect(linesOf({ type: "files" }, "a.ts-1-{\na.ts:2:let a;\nC:\\b.ts:3:14: error\n[More left out.]")).toEqual([
    { text: "a.ts-1-{" },
    { path: "a.ts", line: 2, text: "let a;" },
    { path: "C:\\b.ts", line: 3, text: "error" },
    { text: "[More left out.]" },
  ]);
  expect(linesOf({ type: "files" }, "a.ts\nsrc/b.ts").map(({ path }) => path)).toEqual(["a.ts", "src/b.ts"]);
  const found = ["my notes.md", { path: "a.ts", line: 4, text: "here" }];
  expect(linesOf({ type: "files", from: "found" }, "", { details: { found } })).toEqual([
    { path: "my notes.md", text: "" },
    found[1],
  ]);
});

test("code takes its language from the view, or from the file that was read", () => {
  const effects = [{ kind: "file.read", path: "src/a.py" }];
  expect(shown({ type: "code" }, "x", { effects })[0].language).toBe("py");
  expect(shown({ type: "code", language: "json" }, "x", { effects })[0].language).toBe("json");
});

test.each([
  ["text that is not JSON", { type: "table" }, {}],
  ["a missing key", { type: "table", from: "rows" }, { details: {} }],
  ["rows that are not objects", { type: "table", from: "rows" }, { details: { rows: [1] } }],
  [
    "columns that no row has",
    { type: "table", from: "rows", columns: [{ key: "b" }] },
    { details: { rows: [{ a: 1 }] } },
  ],
  ["a sentence in place of files", { type: "files" }, {}],
  ["data that is not text", { type: "markdown", from: "rows" }, { details: { rows: [] } }],
  ["a refused call", { type: "markdown" }, { status: "denied" }],
  ["a call that threw", { type: "code" }, { status: "failed" }],
  ["an unknown type", { type: "video" }, {}],
])("%s falls back to plain text", (_, view, more) => {
  expect(shown(view, "No matches.", more)).toEqual([{ type: "text", text: "No matches." }]);
});

test("a failed call shows its message below its data", () => {
  const contents = shown({ type: "files", from: "bad" }, "One failed.", {
    status: "failed",
    details: { bad: ["a.ts"] },
  });
  expect(contents.map(({ type }) => type)).toEqual(["files", "text"]);
});

test("terminal output loses its escape codes and the note that its details identify", () => {
  const more = { effects: [{ kind: "command" }], status: "failed", details: { exitNote: "[Exit code 3]" } };
  expect(shown(undefined, "\x1b[31mred\x1b[0m\n[Exit code 3]", more)).toEqual([{ type: "terminal", text: "red" }]);
});

test("large results are cut", () => {
  const rows = Array.from({ length: MAX_ROWS + 5 }, () => ({ path: "x".repeat(5000) }));
  for (const type of ["table", "files"]) {
    const [content] = shown({ type, from: "rows" }, "", { details: { rows } });
    expect(content.omitted).toBe(5);
    expect(JSON.stringify(content).length).toBeLessThan(MAX_ROWS * 400);
  }
  expect(shown({ type: "markdown" }, "x".repeat(MAX_CHARACTERS * 2))[0].text).toHaveLength(MAX_CHARACTERS + 1);
});

test("no data makes a view throw", () => {
  const type = fc.constantFrom("text", "terminal", "code", "markdown", "diff", "files", "table");
  const view = fc.record({ type, from: fc.constant("data"), columns: fc.jsonValue(), language: fc.jsonValue() });
  fc.assert(
    fc.property(view, fc.jsonValue(), (each, data) => shown(each, "Text", { details: { data } }).length === 1),
    { seed: 14, numRuns: 500 },
  );
});

test("an icon comes from the log, then the tool's manifest, then its source's prefix", () => {
  const displays = { declared: [{ name: "own", icon: "beaker" }], prefixes: [{ prefix: "mcp__", icon: "plug" }] };
  const calls = [
    { tool: "mcp__a__b", display: { icon: "zap" } },
    { tool: "own" },
    { tool: "mcp__a__b" },
    { tool: "gone" },
  ];
  expect(calls.map((call) => displayOf(call, displays).icon)).toEqual(["zap", "beaker", "plug", undefined]);
});
