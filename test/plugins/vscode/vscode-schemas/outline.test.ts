import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { cursorContextAt } from "../../../../plugins/vscode/vscode-schemas/outline.ts";

test("the cursor's place is found in half-written YAML", () => {
  const lines = [
    "id: a",
    "contributes:",
    "  tools:",
    "  # A note",
    "  - name: one",
    "    group: g",
    "  - name: two",
    "    ",
  ];
  expect(cursorContextAt(lines, 7)).toEqual({
    path: ["contributes", "tools", "-"],
    key: undefined,
    siblings: ["name"],
  });
  expect(cursorContextAt(["on: before-tool", "action: bl", "match:", "  tools: []"], 1)).toEqual({
    path: [],
    key: "action",
    siblings: ["on", "match"],
  });
  expect(cursorContextAt(["prompt: |", "  Say: "], 1).path).toEqual(["prompt"]);
});

test("the path to a key is what a YAML library nested it under", () => {
  const step = fc.oneof(fc.constant("-"), fc.stringMatching(/^k[a-z]{1,6}$/));
  const style = fc.record({ indent: fc.integer({ min: 2, max: 4 }), indentSeq: fc.boolean() });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), style, (path, options) => {
      const value = path.reduceRight(
        (inner, key) => (key === "-" ? [{ other: 1 }, inner] : { before: { x: 1 }, [key]: inner }),
        { first: 1, target: 1 },
      );
      const lines = stringify(value, options).split("\n");
      expect(
        cursorContextAt(
          lines,
          lines.findIndex((line) => line.includes("target:")),
        ),
      ).toEqual({ path, key: "target", siblings: ["first"] });
    }),
    { seed: 8, numRuns: 300 },
  );
});
