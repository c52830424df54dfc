import { expect, test } from "vitest";
import { tempProject } from "../../support/project.ts";

test("a shipped grammar parses, and a missing one names those that there are", async () => {
  const grammars = await (await tempProject().open()).host.get("grammars");
  const names = (root) => root.descendantsOfType("command_name").map(({ text }) => text);
  expect(await grammars.parse("bash", "echo é😀 | wc", names)).toEqual(["echo", "wc"]);
  await expect(grammars.parse("../bash", "", names)).rejects.toMatchObject({
    code: "grammar.unknown",
    message: expect.stringContaining("powershell"),
  });
});
