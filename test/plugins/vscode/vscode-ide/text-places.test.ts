import fc from "fast-check";
import { expect, test } from "vitest";
import { placesOf, replaced } from "../../../../kernel/contracts/text-places.ts";
import {
  changedLines,
  declaredIn,
  mayComeFromEdit,
  touchesAny,
} from "../../../../plugins/vscode/vscode-ide/edit-cause.ts";

const renaming = (text, from, newText) =>
  placesOf(from, text).map((start) => ({
    range: { start, end: { ...start, character: start.character + from.length } },
    newText,
  }));

test("replacing each place of a word, in any order, changes that word and nothing else", () => {
  const pieces = fc.array(fc.constantFrom("sum", "sums", "$", "é", "😀", " ", "(", "\n", "\r\n", "\r"));
  const property = fc.property(pieces, fc.boolean(), (parts, backwards) => {
    const text = parts.join("");
    const edits = renaming(text, "sum", "total");
    const wanted = text.replace(/(?<![a-zé$])sum(?![a-zé$])/g, "total");
    expect(replaced(text, backwards ? edits.toReversed() : edits)).toBe(wanted);
  });
  fc.assert(property, { seed: 8 });
});

test("new lines take the file's ending, places past the end stop at it, and overlapping edits are refused", () => {
  const at = (line, character) => ({ line, character });
  const insert = (start, newText) => ({ range: { start, end: start }, newText });
  expect(replaced("a\r\nb", [insert(at(0, 99), "\nx"), insert(at(9, 0), "!")])).toBe("a\r\nx\r\nb!");
  const whole = { range: { start: at(0, 0), end: at(0, 3) }, newText: "" };
  expect(() => replaced("abc", [whole, insert(at(0, 1), "x")])).toThrow(/overlap/);
});

test("with no earlier check, an error counts if its line is new or its name was on a changed line", () => {
  const before = 'import { a } from "a";\r\nuse(a);\r\nuse(b);\r\n';
  const after = "use(a);\nuse(b);\nuse(c);\n";
  expect(["a", "b", "c"].map((name, line) => mayComeFromEdit(before, after, line, name))).toEqual([true, false, true]);
});

test("with no earlier check, an error counts if it is in a function whose declaration changed, or uses it", () => {
  const before = "def add() -> int:\r\n    return 1\r\ndef other():\r\n    bad()\r\nn: int = add()\r\nbad()";
  const after = before.replace("-> int", "-> str").replaceAll("\r", "");
  const names = declaredIn(changedLines(before, after));
  expect([1, 3, 4, 5].map((line) => touchesAny(names, after, line))).toEqual([true, false, true, false]);
});
