import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";

test("a shipped grammar parses, and a missing one names those that there are", async () => {
  const grammars = await (await tempProject().open()).host.get("grammars");
  const names = (root) => root.descendantsOfType("command_name").map(({ text }) => text);
  expect(await grammars.parse("bash", "echo é😀 | wc", names)).toEqual(["echo", "wc"]);
  await expect(grammars.parse("../bash", "", names)).rejects.toMatchObject({
    code: "grammar.unknown",
    message: expect.stringContaining("powershell"),
  });
});

test("a file's name gives the grammar that finds its syntax errors", async () => {
  const grammars = await (await tempProject().open()).host.get("grammars");
  const broken = (name, text) => grammars.parse(grammars.languageOf(name), text, (root) => root.hasError);
  expect(await broken("src/A.PY", "def f():\n  pass\n")).toBe(false);
  expect(await broken("src/a.py", "def f(:\n")).toBe(true);
  expect(grammars.languageOf("notes.txt")).toBeUndefined();
});
