import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Frames } from "../../../../plugins/tools/shell/last-frames.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";
import { toolCaller } from "../../../support/tools.ts";

function shown(...chunks) {
  let text = "";
  const frames = new Frames((more) => (text += more));
  for (const chunk of chunks) frames.write(chunk);
  frames.flush();
  return text;
}

const splitAt = (text, cuts) =>
  [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b)].map((start, index, all) =>
    text.slice(start, all[index + 1]),
  );

test.each([
  ["Downloading 10%\rDownloading 99%\rDone\n", "Done\n"],
  ["Working\r\x1b[KDone\n", "Done\n"],
  ["\r1/2\r     \rlog\n", "log\n"],
  ["\x1b71%\x1b82%\x1b83%", "3%"],
  ["name\r x\n50%\r;\n", "name\\r x\n50%\\r;\n"],
  ["a\r\tb\r\tc\r\n", "a\\r\tb\\r\tc\r\n"],
  ["1/2/2030\r1/3/2030\rend", "1/2/2030\\r1/3/2030\\rend"],
  [`share\r${"5%\r".repeat(9)}end`, "end [10 earlier parts of this line, each ending in \\r, are hidden]"],
  ["row 1\rrow 2\rrow 3", "row 3 [2 earlier parts of this line, each ending in \\r, are hidden]"],
  ["1%\r2%\r", "2%"],
  ["1%\r2%\r\r\nnext", "2%\r\nnext"],
  ["one\r\ntwo\r\n", "one\r\ntwo\r\n"],
  ["kept\r\x1b[0m\n", "kept\n"],
  ["Work 10%\b\b\b99%\n", "Work 99%\n"],
  ["a😀\bb", "ab"],
  ["a 1\nb 1\n\x1b[2A\x1b[2Ka 2\n\x1b[2Kb 2\n", "a 2\nb 2\n"],
  ["log\na 1\nb 1\x1b[2K\x1b[1A\x1b[2K\x1b[Gwarning\na 2\nb 2", "log\nwarning\na 2\nb 2"],
  ["a 1\nb 1\n\x1b[2Fa 2\x1b[2Eend", "a 2\nb 1\nend"],
  ["a\nb\nc\x1b[1F\x1b[Jd", "a\nd"],
  ["error\n\x1b[2J\x1b[Hagain", "error\nagain"],
  ["\x1b]8;;file:///a\x1b\\link\x1b]8;;\x07", "link"],
])("%j is shown as %j", (output, expected) => expect(shown(output)).toBe(expected));

test("it does not matter where the output is split", () => {
  const pieces = ["a", "bc", "😀", "\n", "\r", "\r\n", "\b", "\x1b", "[", "\x1b]0;t\x07", "\x1b]0;t\x1b\\", "\x1b(B"];
  const sequences = ["A", "2A", "B", "K", "2K", "J", "G", "3G", "F", "E", "2C", "D", "31m", "?25l"];
  const piece = fc.constantFrom(...pieces, ...sequences.map((each) => `\x1b[${each}`));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), fc.array(fc.nat()), (parts, cuts) => {
      const text = parts.join("");
      expect(shown(...splitAt(text, cuts))).toBe(shown(text));
    }),
    runs(17, 2000),
  );
});

test("output that redraws nothing is unchanged, however long it is", () => {
  const piece = fc.tuple(fc.constantFrom("a", "😀", "line\n", "line\r\n", "\n"), fc.nat(20_000));
  fc.assert(
    fc.property(fc.array(piece), fc.array(fc.nat()), (parts, cuts) => {
      const text = parts.map(([part, count]) => part.repeat(count)).join("");
      expect(shown(...splitAt(text, cuts)) === text).toBe(true);
    }),
    runs(17, 50),
  );
});

test("every tool that runs a command keeps the warning in the middle of a progress bar", async () => {
  const bar = `for (let i = 1; i <= 2000; i++) {
    if (i === 1000) console.log("warning: halfway");
    process.stdout.write("#".repeat(200) + " frame " + i + "\\r");
  }
  process.exitCode = 1;`;
  const project = tempProject({ "bar.js": bar, "package.json": { scripts: { test: "node bar.js" } } });
  const use = await toolCaller(project);
  const command = "node bar.js";
  const results = [
    await use("run_command", { command }),
    await use("run_command", { command, background: true }),
    await use("shell_start", { name: "a", command, timeout: 60 }),
    await use("run_tests", {}),
  ].map(({ text }) => text);
  for (const text of [...results, fs.readFileSync(/log is in (.*)\]/.exec(results[3])[1], "utf8")])
    expect(text.match(/warning: halfway|frame \d+/g), text).toEqual(["warning: halfway", "frame 2000"]);
});
