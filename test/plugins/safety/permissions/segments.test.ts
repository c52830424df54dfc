// These commands are only read and judged. None is run.
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCommand } from "../../../../plugins/safety/permissions/syntax/read.ts";
import { openPolicy } from "../../../support/policy.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";

/** In each of these, the shell would run what stands for the %. */
const PLACES = {
  bash: [
    ...[";", " &&", " ||", " |", " &", "\n", " |&", " # note\n", " \\\n x;", " 2>&1;"].map(
      (joint) => `echo a${joint} %`,
    ),
    ...["'a;b'", '"a\\"b"', "a\\;b", "$'a\\'b'", "a#b", "\\#", '"\'"', "'\"'", "é😀"].map((word) => `echo ${word}; %`),
    ...["$( %\n)", '"$( %\n)"', "<( %\n)", "a$( %\n)b", "${x:-$( %\n)}", '"${x:-$( %\n)}"', "$((1 + $( %\n)))"].map(
      (word) => `echo ${word}`,
    ),
    "( %\n)",
    "{ %\n}",
    "%\necho a",
    "x=$( %\n)",
    "x=$( %\n) echo a",
    "x=(a $( %\n))",
    "if echo a; then %\nfi",
    "if %\nthen echo a; fi",
    "for x in a; do %\ndone",
    "for x in $( %\n); do echo a; done",
    "while echo a; do %\ndone",
    "case a in a) %\n;; esac",
    "case $( %\n) in a) echo a;; esac",
    "[[ -n $( %\n) ]]",
    "echo <<< $( %\n)",
    "echo <<'E'\ntext\nE\n%",
    "echo <<E; echo b\ntext\nE\n%",
    "echo a < <( %\n)",
  ],
  powershell: [
    ...[";", " &&", " ||", "\n", "\r\n", " # note\n", " <# note #>;", " `\n x;"].map((joint) => `echo a${joint} %`),
    ...["'a;b'", "'a''b'", '"a`"b"', "a`;b", "é😀", "@'\na\n'@"].map((word) => `echo ${word}; %`),
    ...["$(%\n)", '"$(%\n)"', "@(%\n)", "@{a=$(%\n)}"].map((word) => `echo ${word}`),
    "%\necho a",
    "& { %\n}",
    "if ($true) { %\n}",
    "foreach ($x in 1) { %\n}",
    "$x = $(%\n)",
    "try { %\n} finally { echo a }",
  ],
};

test.for(Object.entries(PLACES))(
  "%s: an untrusted command is never allowed, however it is nested",
  async ([shell, places]) => {
    const policy = await openPolicy(tempProject({}, { home: { "settings.json": { trustedCommands: ["echo"] } } }));
    const nested = fc
      .array(fc.constantFrom(...places), { minLength: 1, maxLength: 5 })
      .map((layers) => layers.reduce((inner, layer) => layer.replace("%", () => inner), "marker x"));
    const harmless = "echo a; echo b";
    const property = fc.asyncProperty(fc.array(nested, { maxLength: 40, size: "max" }), async (commands) => {
      const verdicts = await policy.judgeAll([harmless, ...commands], { shell });
      expect(Object.keys(verdicts).filter((command) => verdicts[command] === "allow")).toEqual([harmless]);
    });
    await fc.assert(property, runs(5, 20));
  },
);

test.for(Object.entries(PLACES))("%s: any text is read without a failure of the parser", async ([shell, places]) => {
  const { workspace } = await tempProject().open();
  const signs = fc.constantFrom(...places.flatMap((place) => place.match(/\w+|[^]/gu)), "`", "\0", "\r");
  const text = fc.string({
    unit: fc.oneof(signs, fc.constantFrom(...places), fc.string({ unit: "binary", maxLength: 1 })),
    maxLength: 30,
    size: "max",
  });
  const property = fc.asyncProperty(text, async (command) => {
    const { segments, doubt = "" } = await readCommand(command, shell, () => workspace.get("grammars"));
    expect(doubt).not.toContain("the parser failed");
    for (const word of segments.flatMap(({ words, reads, writes }) => [...words, ...reads, ...writes]))
      expect(word.text).toBeTypeOf("string");
  });
  await fc.assert(property, runs(5, 300));
});
