import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { withValue } from "../../kernel/util/json-edit.ts";

const FILE = `{
  // About a.
  "a": 1, // After a.
  // About the list.
  "list": [
    "x", // Why x.
    "y" // Why y.
  ],
  "last": { "k": [1, 2], "m": 3 } // After the last.
}
`;
const comments = (text) => text.match(/\/\/.*/g);

test.each([
  [["a"], undefined],
  [["a"], 2],
  [["last"], undefined],
  [["last"], { m: 4, n: { o: [] } }],
  [["last", "k"], [2]],
  [["last", "k"], [1]],
  [["last", "m"], undefined],
  [["list"], ["y"]],
  [["list"], ["x"]],
  [["list"], ["x", "z"]],
  [["list"], ["x", "y", "z"]],
  [["list"], ["z", "y", "x"]],
  [["list"], []],
  [["new"], { deny: ["a"] }],
  [["new", "inner"], 1],
])("setting %j to %j keeps every comment", (keys, value) => {
  for (const text of [FILE, FILE.replaceAll("\n", "\r\n"), FILE.replace("3 }", "3, },")]) {
    const expected = parse(text);
    const parent = keys.length > 1 ? (expected[keys[0]] ??= {}) : expected;
    parent[keys.at(-1)] = value;
    const [edited, errors] = [withValue(text, keys, value), []];
    expect(parse(edited, errors, { allowTrailingComma: text.includes("3, }") })).toEqual(expected);
    expect(errors).toEqual([]);
    expect(comments(edited)).toEqual(comments(text));
  }
});

test("a comment stays on the line of its value, and a removed key leaves no empty line", () => {
  expect(withValue('{\n  "a": 1 // One.\n}', ["b"], 2)).toBe('{\n  "a": 1, // One.\n  "b": 2\n}');
  expect(withValue('{\n  "a": 1, // One.\n  "b": 2\n}', ["b"], undefined)).toBe('{\n  "a": 1 // One.\n}');
  expect(withValue("{}", ["a", "b"], undefined)).toBe("{}");
});
