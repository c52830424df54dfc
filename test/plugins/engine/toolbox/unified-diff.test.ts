import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unifiedDiff } from "../../../../plugins/engine/toolbox/unified-diff.ts";

const lines = fc
  .array(fc.constantFrom("a\n", "b\n", "\n", "é\n", "è\n", "+x\n", "c"), { maxLength: 30 })
  .map((each) => each.join(""));

test("the diff turns the old text into the new, at the lines that it names", () => {
  const property = fc.property(lines, lines, lines, lines, (head, old, fresh, tail) => {
    const [before, after] = [head + old + tail, head + fresh + tail];
    const { diff } = unifiedDiff(Buffer.from(before), Buffer.from(after));
    expect(diff ? applyPatch(before, diff) : before).toBe(after);
    for (const [, start, first] of diff.matchAll(/^@@ -(\d+),\d+ .*\n[ -](.*)/gm))
      expect(before.split("\n")[start - 1]).toBe(first);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
