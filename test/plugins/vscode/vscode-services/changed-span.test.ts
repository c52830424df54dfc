import fc from "fast-check";
import { expect, test } from "vitest";
import { changedSpan } from "../../../../plugins/vscode/vscode-services/changed-span.ts";
import { changedSpans } from "../../../../plugins/vscode/vscode-services/changed-spans.ts";

test("the span turns one text into the other, and parts no CRLF or surrogate pair", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\r\n", "😀", "😁") });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const span = changedSpan(before, after);
      expect(before.slice(0, span.start) + span.text + before.slice(span.end)).toBe(after);
      for (const at of [span.start, span.end]) expect(before.slice(0, at)).not.toMatch(/[\r\ud800-\udbff]$/);
    }),
    { seed: 2 },
  );
});

test("the spans turn one text into the other, and leave the lines between them alone", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b\r\n", "\r\n", "😀", "😁"), maxLength: 30 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const spans = changedSpans(before, after);
      const apply = (result, span) => result.slice(0, span.start) + span.text + result.slice(span.end);
      expect(spans.reduceRight(apply, before)).toBe(after);
      for (const at of spans.flatMap(({ start, end }) => [start, end]))
        expect(before.slice(0, at)).not.toMatch(/[\r\ud800-\udbff]$/);
    }),
    { seed: 2 },
  );
  expect(changedSpans("a\nmiddle\nb\n", "x\nmiddle\ny\n")).toEqual([
    { start: 0, end: 2, text: "x\n" },
    { start: 9, end: 10, text: "y" },
  ]);
});
