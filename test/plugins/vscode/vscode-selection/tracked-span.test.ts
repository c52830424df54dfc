import fc from "fast-check";
import { expect, test } from "vitest";
import { moved } from "../../../../plugins/vscode/vscode-selection/tracked-span.ts";

test("a span keeps its text through any change on either side of it", () => {
  const side = fc.tuple(fc.string(), fc.string(), fc.string(), fc.string());
  const property = fc.property(side, side, ([a, cut, put, b], [c, cutAfter, putAfter, d]) => {
    const start = (a + cut + b).length;
    const span = moved({ start, end: start + 4 }, [
      { rangeOffset: start + 4 + c.length, rangeLength: cutAfter.length, text: putAfter },
      { rangeOffset: a.length, rangeLength: cut.length, text: put },
    ]);
    expect(`${a}${put}${b}SPAN${c}${putAfter}${d}`.slice(span.start, span.end)).toBe("SPAN");
  });
  fc.assert(property, { seed: 8 });
});
