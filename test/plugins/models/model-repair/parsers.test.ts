import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LiveFilter } from "../../../../plugins/models/model-repair/text-repair/live-filter.ts";
import { readArguments } from "../../../../plugins/models/model-repair/text-repair/loose-json.ts";
import { readAnswer } from "../../../../plugins/models/model-repair/text-repair/markup.ts";
import { readMarkup } from "../../../../plugins/models/model-repair/text-repair/read-reply.ts";
import { runs } from "../../../support/properties.ts";

const properties = { text: { type: "string" }, count: { type: "integer" }, tags: { type: "array" } };
const tools = [{ name: "note", description: "", input: { type: "object", properties } }];
const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const each = (input, format) =>
  Object.entries(input)
    .map(([key, value]) => format(key, value))
    .join("");

const FORMATS = {
  invoke: (name, input) =>
    `<invoke name="${name}">\n${each(input, (key, value) => `<parameter name="${key}">${shown(value)}</parameter>\n`)}</invoke>`,
  "wrapped invoke": (name, input) => `<minimax:tool_call>\n${FORMATS.invoke(name, input)}\n</minimax:tool_call>`,
  dsml: (name, input) =>
    `<｜DSML｜function_calls>\n<｜DSML｜invoke name="${name}">${each(input, (key, value) => `<｜DSML｜parameter name="${key}" string="${typeof value === "string"}">${shown(value)}</｜DSML｜parameter>`)}</｜DSML｜invoke>\n</｜DSML｜function_calls>`,
  hermes: (name, input) => `<tool_call>\n${JSON.stringify({ name, arguments: input })}\n</tool_call>`,
  "bare qwen": (name, input) =>
    `<function=${name}>\n${each(input, (key, value) => `<parameter=${key}>\n${shown(value)}\n</parameter>\n`)}</function>`,
  qwen: (name, input) => `<tool_call>\n${FORMATS["bare qwen"](name, input)}\n</tool_call>`,
  glm: (name, input) =>
    `<tool_call>${name}\n${each(input, (key, value) => `<arg_key>${key}</arg_key><arg_value>${shown(value)}</arg_value>`)}</tool_call>`,
  mistral: (name, input) => `[TOOL_CALLS]${name}[ARGS]${JSON.stringify(input)}`,
  "older mistral": (name, input) => `[TOOL_CALLS]${JSON.stringify([{ name, arguments: input }])}`,
  "lm studio": (name, input) => `[TOOL_REQUEST]${JSON.stringify({ name, arguments: input })}[END_TOOL_REQUEST]`,
  json: (name, input) => JSON.stringify({ name, parameters: input }),
};

const pieces = [
  "a",
  " ",
  "\n",
  "<b>",
  "&amp;",
  "```",
  "`",
  '"',
  "'",
  "\\",
  "{",
  "}",
  "12",
  "</think>",
  "<think>",
  "é",
  "$&",
  "</tool_call>",
];
const inputs = fc.record(
  {
    text: fc.string({ unit: fc.constantFrom(...pieces) }),
    count: fc.integer(),
    tags: fc.array(fc.nat(), { maxLength: 2 }),
  },
  { noNullPrototype: true },
);
const cutsOf = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];

/** What a front end has on screen after the stream, and all that it was ever sent. */
function stream(text, size) {
  const deltas = [];
  const filter = new LiveFilter((delta) => deltas.push(delta));
  for (const piece of cutsOf(text, size)) filter.add({ type: "text-delta", text: piece });
  const early = deltas.length;
  const reply = readMarkup({ text, calls: [], finish: "stop", model: "m" }, tools);
  filter.finish(reply);
  const kept = deltas.slice(deltas.findLastIndex(({ type }) => type === "restart") + 1);
  const joined = (type) =>
    kept
      .filter((delta) => delta.type === type)
      .map((delta) => delta.text)
      .join("");
  return {
    reply,
    text: joined("text-delta"),
    reasoning: joined("reasoning-delta"),
    restarted: kept.length < deltas.length,
    late: deltas.length - early,
  };
}

describe.each(Object.entries(FORMATS))("%s", (_, format) => {
  test("calls come back as written, and their markup is never shown", () =>
    fc.assert(
      fc.property(fc.array(inputs, { minLength: 1, maxLength: 3 }), fc.integer({ min: 1, max: 30 }), (calls, size) => {
        const result = stream(`On it.\n${calls.map((input) => format("note", input)).join("\n")}`, size);
        expect(result.reply.calls.map((call) => JSON.parse(call.arguments))).toEqual(calls);
        expect([result.reply.text, result.text.trim(), result.restarted]).toEqual(["On it.", "On it.", false]);
      }),
      runs(3, 150),
    ));

  test("a cut call never has other arguments than the whole one", () => {
    const input = { text: "rm -rf build/tmp", count: 120 };
    const whole = format("note", input);
    for (let length = 0; length < whole.length; length++)
      for (const call of readAnswer(whole.slice(0, length), tools).calls)
        expect([undefined, input]).toContainEqual(call.input);
  });

  test("quoted examples and tools that were not offered stay text", () => {
    const call = format("note", { text: "x" });
    const texts = [
      `Like so:\n\`\`\`xml\n${call}\n\`\`\`\nSee?`,
      `Like so: \`\`\`\n${call}\n\`\`\``,
      `~~~\r\n${call}\r\n~~~`,
      `1. Write:\n   \`\`\`\n   ${call}\n   \`\`\``,
      `\`\`\`\`md\n\`\`\`\n${call}\n\`\`\`\n\`\`\`\``,
      `\`\`\`\n${call}`,
      `Write \`${call.replaceAll("\n", "")}\` to call it.`,
      format("other", { text: "x" }),
    ];
    for (const text of texts) expect(readAnswer(text, tools)).toEqual({ text, reasoning: "", calls: [] });
  });

  test("a call after a closed fence is made", () =>
    expect(readAnswer(`\`\`\`js\nx\n\`\`\`\n${format("note", { text: "x" })}`, tools).calls).toHaveLength(1));
});

test.each([
  ["<think>hm</think>\n\nYes.", "hm", "Yes.", 0],
  ["[THINK]hm[/THINK]Yes.", "hm", "Yes.", 0],
  ["hm</think>Yes.", "hm", "Yes.", 0],
  ["<think>\n\n</think>\n\nYes.", "", "Yes.", 0],
  ["<think>hm\n```\nopen\n</think>Yes.", "hm\n```\nopen", "Yes.", 0],
  ["<think>```\nopen</think>Yes.", "```\nopen", "Yes.", 0],
  ["<think>> quoted</think>Yes.", "> quoted", "Yes.", 0],
  ["<think>never closed", "never closed", "", 0],
  ["Use `<think>` and `</think>` tags.", "", "Use `<think>` and `</think>` tags.", 0],
  ["Tags like <think>x</think> hold reasoning.", "", "Tags like <think>x</think> hold reasoning.", 0],
  [`<think>hm\n${FORMATS.hermes("note", {})}`, "hm", "", 1],
  [`<think>hm\n${FORMATS.hermes("note", {})}</think>`, "hm", "", 1],
  [`<think>hm</think>${FORMATS.json("note", {})}`, "hm", "", 1],
])("%j, however it is split", (text, reasoning, answer, calls) => {
  for (let size = 1; size <= text.length; size++) {
    const result = stream(text, size);
    expect([result.reasoning.trim(), result.text, result.reply.calls.length]).toEqual([reasoning, answer, calls]);
    expect([result.reply.reasoning?.trim() ?? "", result.reply.text]).toEqual([reasoning, answer]);
  }
});

test("thinking and the answer stream as they come", () => {
  for (const size of [1, 2, 5])
    expect(stream("<think>a < b</think>\nSo [1] holds.", size)).toMatchObject({ late: 0, restarted: false });
});

test("a call that was only considered while thinking is not made", () =>
  expect(readAnswer(`<think>${FORMATS.hermes("note", {})}? No.</think>Done.`, tools)).toMatchObject({
    calls: [],
    text: "Done.",
  }));

test("the screen ends up with the reply's text, whatever was written", () =>
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.constantFrom(...pieces, "<tool_call>", "[", "<", FORMATS.hermes("note", {})),
        maxLength: 12,
      }),
      fc.integer({ min: 1, max: 9 }),
      (text, size) => {
        const result = stream(text, size);
        expect(result.text.trim()).toBe(result.reply.text.trim());
      },
    ),
    runs(3, 2000),
  ));

const whole = fc
  .tuple(fc.constantFrom(...Object.values(FORMATS)), inputs)
  .map(([format, input]) => format("note", input));
const fragment = fc.tuple(whole, fc.nat(300), fc.nat(300)).map(([text, from, length]) => text.substr(from, length));

test("broken markup gives only calls of offered tools, and the screen agrees with the reply", () =>
  fc.assert(
    fc.property(
      fc.array(fc.oneof(whole, fragment, fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 }))),
      fc.integer({ min: 1, max: 40 }),
      (parts, size) => {
        const { reply, text } = stream(parts.join(""), size);
        expect(reply.calls.filter(({ name }) => name !== "note")).toEqual([]);
        expect(text.trim()).toBe(reply.text.trim());
      },
    ),
    runs(3, 300),
  ));

const prose = fc.string({
  unit: fc.constantFrom("a", "é", " ", "\n", "\r\n", "<", ">", "[1]", "<b>", "`x` ", "thin", "> ", "```\n"),
});
const TAGS = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["[THINK]", "[/THINK]"],
];

test("a leading think block is reasoning and the rest is the answer, whatever they contain", () =>
  fc.assert(
    fc.property(
      fc.constantFrom(...TAGS),
      prose,
      prose,
      fc.integer({ min: 1, max: 12 }),
      ([open, close], thought, rest, size) => {
        const answer = `So${rest}`;
        const { reply, text, reasoning } = stream(`${open}${thought}${close}${answer}`, size);
        expect([reply.reasoning?.trim() ?? "", reply.text]).toEqual([thought.trim(), answer]);
        expect([reasoning.trim(), text]).toEqual([thought.trim(), answer]);
      },
    ),
    runs(3, 500),
  ));

test.each([
  ['{"a": [1, 2,],}', { a: [1, 2] }],
  ["{a: 'it\\'s \"x\"', b: True, c: None}", { a: 'it\'s "x"', b: true, c: null }],
  ['{"a": "one\ntwo,}"}', { a: "one\ntwo,}" }],
  ['{"a": "\\d+\\."}', { a: "\\d+\\." }],
  ['```json\n{"a": 1 // why\n}\n```', { a: 1 }],
  ['"{\\"a\\":1}"', { a: 1 }],
  ['{"a":1}}', { a: 1 }],
  ["null", {}],
  ['{"a": "C:\\new\\dir"}', undefined],
  ['{"a": "say "hi" now"}', undefined],
  ['{"a": 1 2}', undefined],
  ['{"a":1}{"a":2}', undefined],
  ["[1]", undefined],
])("arguments %j", (text, expected) => expect(readArguments(text)).toEqual(expected));

test("repairing keeps every value, and never completes a cut object", () =>
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }), fc.nat(), (value, cut) => {
      const text = JSON.stringify(value, null, 1);
      expect(readArguments(text.replace(/\}$/, ",}"))).toEqual(JSON.parse(text));
      expect(readArguments(text.slice(0, 1 + (cut % (text.length - 1))))).toBeUndefined();
    }),
    runs(3, 150),
  ));
