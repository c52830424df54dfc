import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readMarkdown } from "../../../../plugins/support/front-matter/read.ts";

const CLEAN = "---\nname: a\ntools: [Read]\n---\n\nBody.\n";

test.each([
  ["a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["blank lines first", `\n  \n${CLEAN}`],
  ["the fence of a pasted answer", `\`\`\`markdown\n${CLEAN}\`\`\`\n`],
  ["space after the dashes", CLEAN.replaceAll("---", "--- ")],
  ["no space after a colon", CLEAN.replace("tools: ", "tools:")],
])("%s reads as the clean file does", (_, text) => {
  expect(readMarkdown(text)).toMatchObject({ data: { name: "a", tools: ["Read"] }, body: "Body.", unreadable: [] });
});

test.each(["js", "JS", "javascript", "coffee"])("---%s is refused and never run", (language) => {
  expect(() => readMarkdown(`---${language}\n{ name: (globalThis.ran = "a") }\n---\n`)).toThrow(/must be YAML/);
  expect(globalThis.ran).toBeUndefined();
});

test("an unclosed header is an error, and two values for a key make it unreadable", () => {
  expect(() => readMarkdown("---\ntools: Read\nBody")).toThrow(/not closed/);
  const file = readMarkdown("\n---\nname: a\ntools: Read\ntools: Bash\n---\n");
  expect([file.unreadable, file.lineOf("Tools")]).toEqual([["tools"], 4]);
});

test("whatever a description contains, the keys after it are read or named as unreadable", () => {
  const prose = fc.array(
    fc.constantFrom("use", ": ", '"', "'", "`", "[", "{", "#", "*", "&", "<example>", "\nuser: ", "\n  ", " "),
    { maxLength: 12 },
  );
  const tools = fc.array(fc.constantFrom("Read", "Grep", "a/*"), { maxLength: 3 });
  const property = fc.property(prose, tools, (parts, list) => {
    const file = readMarkdown(`---\ndescription: x${parts.join("")}\n${stringify({ tools: list })}---\nBody`);
    expect([file.get("tools"), file.body]).toEqual([list, "Body"]);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
