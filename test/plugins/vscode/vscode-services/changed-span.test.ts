import fc from "fast-check";
import { expect, test } from "vitest";
import { changedSpan } from "../../../../plugins/vscode/vscode-services/changed-span.ts";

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
