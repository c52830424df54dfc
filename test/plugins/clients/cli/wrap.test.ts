import fc from "fast-check";
import { expect, test } from "vitest";
import { highlight } from "../../../../plugins/clients/cli/highlight.ts";
import { plain } from "../../../../plugins/clients/cli/text.ts";
import { visibleWidth, wrapWords } from "../../../../plugins/clients/cli/wrap.ts";
import { runs } from "../../../support/properties.ts";

const textsOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));

test("wrapping loses nothing but spaces, and no row is too wide", () => {
  const texts = textsOf("word ", "- ", "  ", "漢", "「字」 ", "สวัสดี ", "👍 ", "\x1b[1mbold\x1b[22m ", "\n");
  const property = fc.property(texts, fc.integer({ min: 20, max: 60 }), (text, width) => {
    const rows = wrapWords(text, width);
    expect(rows.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    expect(Math.max(...rows.map(visibleWidth))).toBeLessThanOrEqual(width);
  });
  fc.assert(property, runs(17, 300));
});

test.each([
  ["- one two three four", ["- one two", "  three four"]],
  ["/a  one two three", ["/a  one two", "    three"]],
  ["see https://example.com/a/b", ["see", "https://example.com/a/b"]],
  ["漢字漢字漢字。終", ["漢字漢字漢", "字。終"]],
])("%j in 12 columns", (text, rows) => {
  expect(wrapWords(text, 12)).toEqual(rows);
});

test("highlighting changes only the colours", () => {
  const texts = textsOf("const ", "`", "${", "}", '"', "'", "<span>", "&amp;", "/*", "*/", "\n", "1", "漢");
  const paint = (_style, text) => `\x1b[35m${text}\x1b[39m`;
  const property = fc.property(texts, fc.constantFrom("ts", "html", "python", "unknown"), (code, language) => {
    expect(highlight(code, language, paint).map(plain)).toEqual(code.split("\n"));
  });
  fc.assert(property, runs(17, 200));
});
