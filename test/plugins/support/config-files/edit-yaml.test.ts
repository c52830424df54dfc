import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { editYaml } from "../../../../plugins/support/config-files/edit-yaml.ts";
import { runs } from "../../../support/properties.ts";

test.each([
  ["a comment after a value", "a: 1   # why\nb:    2\n", { a: 2 }, "a: 2 # why\nb:    2\n"],
  ["a commented-out key", "a: 1\n# b: 2\n\nc: 3\n", { a: null, c: 4 }, "# b: 2\n\nc: 4\n"],
  ["an indented comment", "a: 1 # x\n  # more\nb: 2\n", { a: 5 }, "a: 5 # x\n  # more\nb: 2\n"],
  ["a comment after a list", "a:\n  - x\n  # - y\nb: 2\n", { a: ["x", "z"] }, "a:\n  - x\n  - z\n  # - y\nb: 2\n"],
  [
    "comments in a list",
    "a:\n  # first\n  - x\n  - y # why\n",
    { a: ["y", "z"] },
    "a:\n  # first\n  - y # why\n  - z\n",
  ],
  ["an edited item", "a:\n  - x # why\n  - y\n", { a: ["z", "y"] }, "a:\n  - z # why\n  - y\n"],
  ["a removed item", "a:\n  - x\n  # - off\n  - y\n  - z\n", { a: ["x", "z"] }, "a:\n  - x\n  # - off\n  - z\n"],
  ["a removed last item", "a:\n  - x\n  # - off\n  - y\nb: 1\n", { a: ["x"] }, "a:\n  - x\n  # - off\nb: 1\n"],
  ["comments in a map", "a:\n  x: 1 # one\n  y: 2 # two\n", { a: { x: 3, y: 2 } }, "a:\n  x: 3 # one\n  y: 2 # two\n"],
  ["a list on one line", "a: [x, y] # why\n", { a: ["x"] }, "a: [x] # why\n"],
  ["a block of text", "a: |\n  one\n  # two\n\nb: 1\n", { a: "x\ny\n" }, "a: |\n  x\n  y\n\nb: 1\n"],
  ["no last line break", "a: 1", { b: 2 }, "a: 1\nb: 2\n"],
  ["only comments", "# Nothing yet\n", { a: 1 }, "# Nothing yet\na: 1\n"],
  ["an empty value", "a: # later\nb: 1\n", { a: 2 }, "a: 2 # later\nb: 1\n"],
  ["a byte order mark and CRLF", "\uFEFFa: 1\r\n", { b: "x\ny" }, "\uFEFFa: 1\r\nb: |-\r\n  x\r\n  y\r\n"],
  ["another spelling of the key", "Max_Steps: 1\n", { maxSteps: 2 }, "Max_Steps: 2\n"],
  ["document markers", "---\na: 1\n...\n", { b: 2 }, "---\na: 1\nb: 2\n...\n"],
  ["JSON", '{"a": 1}\n', { b: 2 }, '{"a": 1, b: 2}\n'],
  ["text that looks like YAML", "a: 1\n", { a: "true", b: "x: #y" }, 'a: "true"\nb: "x: #y"\n'],
  ["a value that an alias repeats", "a: &x 1\nb: *x\n", { a: 2 }, undefined],
  ["an alias", "a: &x 1\nb: *x\n", { b: 2 }, "a: &x 1\nb: 2\n"],
])("%s", (_, before, changes, after) => {
  expect(editYaml(before, changes)).toBe(after);
});

test("an edit sets exactly its keys, and keeps every comment between keys and the text of every other key", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab #:-\n\t'\"[{&*|é".split("")), maxLength: 12 });
  const value = fc.oneof(
    text,
    fc.integer(),
    fc.boolean(),
    fc.array(text, { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("x", "y"), text, { noNullPrototype: true }),
  );
  const key = fc.constantFrom("a", "b", "c", "d");
  const style = fc.record({ indent: fc.constantFrom(2, 4), indentSeq: fc.boolean(), singleQuote: fc.boolean() });
  fc.assert(
    fc.property(fc.dictionary(key, value), fc.dictionary(key, fc.option(value)), style, (values, changes, options) => {
      const parts = Object.entries(values).map(([name, item]) => [name, stringify({ [name]: item }, options)]);
      const before = parts.map(([name, part]) => `# about ${name}\n${part}`).join("");
      const edited = editYaml(before, changes);
      const wanted = Object.entries({ ...parse(before), ...changes }).filter(([, item]) => item !== null);
      expect(parse(edited) ?? {}).toEqual(Object.fromEntries(wanted));
      for (const [name, part] of parts) expect(edited).toContain(`# about ${name}\n${name in changes ? "" : part}`);
    }),
    runs(20, 300),
  );
});
