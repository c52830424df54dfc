import { expect, test } from "vitest";
import { locate } from "../../../../plugins/vscode/vscode-review/locate.ts";

const hunk = { newStart: 1, lines: [" a\r", "-b\r", "+c\r", " d", "\\ No newline at end of file"] };

test("a hunk is found after lines were typed above it, at its nearest copy", () => {
  expect(locate(hunk, ["typed", "a", "c", "d", "a", "c", "d"])).toEqual({ line: 2, added: [2], removed: ["b\r"] });
});

test("a hunk that the user has rewritten is not marked", () => {
  expect(locate(hunk, ["a", "mine", "d"])).toBeUndefined();
});
