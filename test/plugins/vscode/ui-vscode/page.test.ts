// The parts of the chat that need no editor. test/e2e drives the rest.
import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeSetting } from "../../../../plugins/vscode/ui-vscode/window/merge-setting.ts";
import { eventsBefore } from "../../../../kernel/contracts/chat-view.ts";
import { BlockParser } from "../../../../ui/blocks.ts";
import { Transcript } from "../../../../ui/chat/transcript.ts";

const SEEDED = { seed: 8, numRuns: 200 };

/** A log with this many calls in each turn. */
function logOf(turns) {
  const events = turns.flatMap((calls, turn) => [
    { type: "user", text: `Turn ${turn}` },
    { type: "run-start" },
    ...Array.from({ length: calls }, (_, step) => `${turn}.${step}`).flatMap((id) => [
      { type: "assistant", text: "", finish: "stop", calls: [{ id, name: "read_file", arguments: "{}" }] },
      { type: "tool-result", callId: id, status: "done", text: id },
    ]),
    { type: "assistant", text: "Done", finish: "stop", calls: [] },
    { type: "run-end", status: "failed" },
  ]);
  return events.map((event, index) => ({ ...event, seq: index + 1, at: index }));
}

test("Markdown parsed as it streams ends as it does when parsed whole", () => {
  const pieces = [
    "word",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "- ",
    "  ",
    "1. ",
    "2",
    "```",
    "> ",
    "# ",
    "|a|b|\n|-|-|\n",
    "===",
    "**",
  ];
  const shape = (blocks) => blocks.map((tokens) => tokens.map(({ type, content }) => `${type} ${content}`));
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }), (parts) => {
      const parser = new BlockParser();
      for (const end of parts.keys()) parser.parse(parts.slice(0, end).join(""));
      expect(shape(parser.parse(parts.join("")))).toEqual(shape(new BlockParser().parse(parts.join(""))));
    }),
    SEEDED,
  );
});

test("a thread read in parts has every message and result, and one place for each turn's changes", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 1, maxLength: 6 }), (turns) => {
      const events = logOf(turns);
      const transcript = new Transcript(eventsBefore(events));
      while (transcript.earliest.value) transcript.prepend(eventsBefore(events, transcript.earliest.value));
      const rows = (kind) => transcript.view.value.rows.filter((row) => row.kind === kind);
      expect(rows("tool").map(({ activity }) => activity.value.output)).toEqual(
        events.flatMap(({ callId }) => callId ?? []),
      );
      expect([rows("user").length, rows("changes").length]).toEqual([turns.length, turns.length]);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test("what is sent to open a thread does not grow with its length", () => {
  const sent = (turns) => eventsBefore(logOf(Array.from({ length: turns }, () => 2))).events.length;
  expect(sent(2500)).toBe(sent(50));
});

test("a request that is sent again discards the text that had streamed", () => {
  const deltas = [{ type: "text-delta", text: "Half" }, { type: "restart" }, { type: "text-delta", text: "Whole" }];
  expect(new Transcript({ events: deltas }).view.value.rows.map(({ reply }) => reply.value.text)).toEqual(["Whole"]);
});

test("a change in VS Code's settings keeps the rules that were added in the terminal", () => {
  const schema = { properties: { deny: { "x-stricter": "more" } } };
  const merged = mergeSetting(schema, { deny: ["old", "terminal"], ask: ["a"] }, { deny: ["old"] }, { deny: ["new"] });
  expect(merged).toEqual({ deny: ["terminal", "new"], ask: ["a"] });
});
