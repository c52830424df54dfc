import fc from "fast-check";
import { expect, test } from "vitest";
import { fitted } from "../../../../plugins/models/code-assist/indentation.ts";
import { replacementIn } from "../../../../plugins/models/code-assist/replacement.ts";
import { say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";

const never = new AbortController().signal;
const FILE = "function f() {\n  return 1;\n}\n";

/** Lines as [depth, text]: statements, blocks with braces or a colon, and chained calls. */
const statements = fc.letrec((tie) => ({
  list: fc.array(tie("one"), { minLength: 1, maxLength: 3 }).map((parts: [number, string][][]) => parts.flat()),
  one: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(
      [[0, "work();"]],
      [[0, "Result r = x"]],
      [
        [0, "items"],
        [1, ".map(f)"],
      ],
      [
        [0, "a();"],
        [0, ""],
        [0, "b();"],
      ],
    ),
    fc
      .tuple(tie("list"), fc.boolean())
      .map(([inner, hasBraces]: [[number, string][], boolean]) => [
        [0, hasBraces ? "if (x) {" : "for x in items:"],
        ...inner.map(([depth, text]) => [depth + 1, text]),
        ...(hasBraces ? [[0, "}"]] : []),
      ]),
  ),
})).list;

test("the new code gets the file's indentation, wherever the selection starts and however the model writes it", () => {
  const cases = fc.record({
    old: statements,
    wanted: statements,
    unit: fc.constantFrom("  ", "    ", "\t"),
    depth: fc.nat(3),
    start: fc.constantFrom("line", "indentation", "text", "middle"),
    hasLineBreak: fc.boolean(),
    form: fc.constantFrom("in place", "first line bare", "no indentation", "too deep", "spaces for tabs"),
    wrapping: fc.constantFrom(
      ["", ""],
      ["<NEW_CODE>", "</NEW_CODE>"],
      ["<NEW_CODE>\n", "\n</NEW_CODE>"],
      ["Here is the code:\n```js\n", "\n```\nIt is shorter now."],
      ["<NEW_CODE>```js\n", "\n```</NEW_CODE>"],
    ),
    ending: fc.constantFrom("\n", "\r\n"),
  });
  const property = fc.property(cases, ({ old, wanted, unit, depth, start, hasLineBreak, form, wrapping, ending }) => {
    const written = (lines, levels, each = unit) =>
      lines.map(([own, text]) => text && each.repeat(levels + own) + text).join("\n");
    const [top, margin] = [`top {\n${unit}first;\n`, unit.repeat(depth)];
    const prefix = start === "middle" ? "x = " : "";
    const fileWith = (lines) => `${top}${margin}${prefix}${written(lines, depth).trimStart()}\nend\n`;
    const file = fileWith(old);
    const from =
      top.length +
      { line: 0, indentation: Math.min(1, margin.length), text: margin.length, middle: margin.length + prefix.length }[
        start
      ];
    const to = file.length - "end\n".length - Number(!hasLineBreak);
    const place = { before: file.slice(0, from), selected: file.slice(from, to), after: file.slice(to) };
    const code = {
      "in place": written(wanted, depth),
      "first line bare": written(wanted, depth).trimStart(),
      "no indentation": written(wanted, 0),
      "too deep": written(wanted, depth * 2),
      "spaces for tabs": written(wanted, depth, unit.replace("\t", "    ")),
    }[form];
    const reply = (wrapping[0] + code + wrapping[1]).replaceAll("\n", ending);
    expect(place.before + fitted(replacementIn(reply, file), place) + place.after).toBe(fileWith(wanted));
  });
  fc.assert(property, runs(18, 2000));
});

test.each([
  [
    "a selection that leaves its block",
    ["if (a) {\n  if (b) {\n", "    one;\n  }\n", "}"],
    "  two;\n}",
    "    two;\n  }\n",
  ],
  ["an indented empty line", ["f() {\n", "  ", "\n}"], "a;\nb;", "  a;\n  b;"],
  ["an empty line", ["f() {\n", "", "\n}"], "  a;", "  a;"],
  ["a text with lines of its own", ["f() {\n", "  g(`\nx`);", "\n}"], "  g(`\ny`);", "  g(`\ny`);"],
  ["a part of a line", ["  f(", "a", ");"], "  b + c\n", "b + c"],
  ["a deletion", ["f() {\n", "  a;\n", "}"], "", ""],
])("indentation is right for %s", (_, [before, selected, after], code, wanted) => {
  expect(fitted(code, { before, selected, after })).toBe(wanted);
});

test.each([
  "I'm sorry, but I can't help with that.",
  "I’m sorry, but that is unsafe. You could try:\n```js\nreturn 2;\n```",
  "<NEW_CODE>I cannot do that</NEW_CODE>",
  "<MESSAGE>which of `f()` and `g()`?</MESSAGE>",
  "Which value should f() return?",
  "The function already does this; no change is needed",
  "No.",
  "  return 2;\n\nThis makes f() return two.",
  "Das kann ich leider nicht tun.",
  "抱歉，我无法完成这个请求。",
])("%j is a message", (reply) => expect(replacementIn(reply, FILE)).toBeUndefined());

test.each([
  ["SELECT name FROM users", FILE],
  ["// Returns the number two.\nreturn 2;", FILE],
  ['throw new Error("I\'m sorry, but no.");', FILE],
  ["String name = other.name();", FILE],
  ["Dim total As Integer", "Dim x As Long\n"],
])("%j is code", (reply, file) => expect(replacementIn(reply, file)).toBe(reply));

const request = (project, more = {}) => ({
  path: project.path("a.js"),
  before: "{\n",
  selected: "  one\n",
  after: "}\n",
  instruction: "Count on",
  ...more,
});

test("a refusal is a message, and a second instruction sees the first and its result", async () => {
  const model = await scriptedModel([say("I'm sorry, but no."), say("three"), say("<NEW_CODE>    one</NEW_CODE>")]);
  const project = tempProject();
  const assist = await (await project.open({ model })).workspace.get("code-assist");
  await expect(assist.rewrite(request(project), never)).rejects.toMatchObject({
    code: "edit.no-code",
    message: expect.stringContaining("I'm sorry, but no."),
  });
  const earlier = [{ instruction: "Count on", result: "  two\n" }];
  expect(await assist.rewrite(request(project, { instruction: "Once more", earlier }), never)).toBe("  three\n");
  const [first, second] = model.requests.map(({ messages }) => messages);
  expect(second.slice(0, 2)).toEqual(first);
  expect(second.slice(2).map(({ content }) => content)).toEqual([
    "<NEW_CODE>  two\n</NEW_CODE>",
    expect.stringContaining("Once more"),
  ]);
  expect(await assist.rewrite(request(project, { instruction: "Indent this" }), never)).toBe("    one\n");
});

test("a rewrite goes where the chat's next message would, and not to a new default's provider", async () => {
  const [own, other] = [await scriptedModel(), await scriptedModel()];
  const endpoints = { own: { baseUrl: own.url }, other: { baseUrl: other.url } };
  const agent = "---\ndescription: Is quick\nmodel: own/small\n---\nBe quick.\n";
  const project = tempProject(
    {},
    { home: { "settings.json": { model: "own/big", endpoints }, "agents/quick.md": agent } },
  );
  await project.run(["Hello"]);
  async function rewriteWith(settings, choices?) {
    project.writeHome({ "settings.json": { model: "other/big", ...settings } });
    const { workspace } = await project.open();
    const [{ id }] = await (await workspace.get("threads")).list();
    const session = await (await workspace.get("sessions")).open(id);
    if (choices) session.choose(choices);
    for (const model of [own, other]) model.add(say("two"));
    await (await workspace.get("code-assist")).rewrite(request(project, { session }), never);
  }
  const used = () => [own, other].map(({ requests }) => requests.map(({ model }) => model));
  await rewriteWith({ endpoints });
  await expect(rewriteWith({ endpoints: { other: endpoints.other } })).rejects.toThrow(/no longer connected/);
  expect(used()).toEqual([["big", "big"], []]);
  await rewriteWith({ endpoints }, { agent: "quick" });
  await rewriteWith({ endpoints }, { model: "other/picked" });
  expect(used()).toEqual([["big", "big", "small"], ["picked"]]);
});
