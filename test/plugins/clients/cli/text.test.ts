import { spelledOut } from "../../../../kernel/util/request-text.ts";
import fc from "fast-check";
import { expect, test } from "vitest";
import { settledLength } from "../../../../plugins/clients/cli/repl/markdown.ts";
import { jsonLine, plain } from "../../../../plugins/clients/cli/text.ts";

const pieces = ["\x1b", "[", "]", "31m", "0;", "\x07", "\\", "\x9b", "\x9d", "\r", "\n", "\b", "\x7f", "a", "漢"];
const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
const OBEYED = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)/;

test("no control character survives, and JSON still says the same", () => {
  const property = fc.property(texts, (text) => {
    for (const safe of [plain(text), spelledOut(text), jsonLine(text)]) expect(safe).not.toMatch(OBEYED);
    expect(JSON.parse(jsonLine(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ["", "One line"],
  ["One\n\n", "Two"],
  ["", "```js\na\n\nb"],
  ["", "````\n```\n\nb"],
  ["```\na\n\nb\n```\n\n", "After"],
  ["", "- item\n\n  more of it"],
])("%j is settled before %j", (settled, rest) => {
  expect(settledLength(settled + rest)).toBe(settled.length);
});
