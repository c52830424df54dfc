import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "../../../../plugins/vscode/vscode-review/layout.ts";
import { runs } from "../../../support/properties.ts";

test("a changed word is struck where it was, also in a CRLF file", () => {
  const layout = layOut({ newStart: 4, lines: [" a\r", "-const total = 1;\r", "+const total = 22;\r", " b\r"] });
  expect(layout).toEqual({
    line: 4,
    added: [4],
    words: [{ line: 4, start: 14, end: 16 }],
    struck: [{ line: 4, column: 14, text: "1" }],
    hidden: [],
    gaps: [],
  });
});

test("a rewritten line is shown beside the new one, and lines with no place leave a gap", () => {
  const layout = layOut({ newStart: 1, lines: ["-first", "-second", "+other", " same"] });
  expect(layout).toMatchObject({ struck: [{ line: 0, text: "first" }], hidden: ["second"], gaps: [1] });
});

test("exactly the added lines are marked, and no removed word is lost", () => {
  const text = fc.array(fc.array(fc.constantFrom("a", "bb", "ccc"), { maxLength: 4 }).map((words) => words.join(" ")));
  fc.assert(
    fc.property(text, text, (old, fresh) => {
      const [before, after] = [old, fresh].map((lines) => lines.map((line) => `${line}\n`).join(""));
      for (const hunk of structuredPatch("", "", before, after, "", "", { context: 1 }).hunks) {
        const { added, words, struck, hidden } = layOut(hunk);
        const marked = (mark) => hunk.lines.flatMap((line) => (line.startsWith(mark) ? [line.slice(1)] : []));
        expect(added.map((line) => fresh[line])).toEqual(marked("+"));
        const letters = (texts) => texts.join("").replaceAll(" ", "").length;
        const newWords = words.map(({ line, start, end }) => fresh[line].slice(start, end));
        const mostUnchanged = letters(marked("+")) - letters(newWords);
        expect(letters([...struck.map((each) => each.text), ...hidden])).toBeGreaterThanOrEqual(
          letters(marked("-")) - mostUnchanged,
        );
      }
    }),
    runs(18, 200),
  );
});
