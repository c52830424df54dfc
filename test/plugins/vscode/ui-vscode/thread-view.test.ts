// How the chat's page draws a thread.
import fc from "fast-check";
import { expect, test } from "vitest";
import { CommandOutputs } from "../../../../plugins/vscode/ui-vscode/chat/command-outputs.ts";
import { eventsBefore } from "../../../../kernel/contracts/chat-view.ts";
import { splitAtFences } from "../../../../ui/chat/fences.ts";
import { Transcript } from "../../../../ui/chat/transcript.ts";
import { useChatPage } from "../../../support/chat-page.ts";
import { tempProject } from "../../../support/project.ts";

const open = useChatPage();
const SEEDED = { seed: 18, numRuns: 100 };
const user = (text, more = {}) => ({ type: "user", text, ...more });
const reply = (text, ...ids) => ({
  type: "assistant",
  text,
  model: "m",
  finish: "stop",
  calls: ids.map((id) => ({ id, name: "tool", arguments: "{}" })),
});
const retry = (attempt) => ({
  type: "notice",
  level: "warning",
  text: "Long",
  retry: { attempt, of: 5, problem: "Busy." },
});
const scrollsSideways = (locator) => locator.evaluate((element) => element.scrollWidth > element.clientWidth);

test("the retries of a request are one line, which is quiet once the reply starts", async () => {
  const { page, send } = await open({ events: [user("Go"), retry(1), retry(2)], state: { running: true } });
  const lines = page.locator(".retries summary");
  await lines.getByText("Retrying (2 of 5)").waitFor();
  await send({ type: "events", events: [{ ...retry(3), seq: 4 }] });
  await lines.getByText("Retrying (3 of 5)").waitFor();
  await send({ type: "events", events: [{ type: "text-delta", text: "Hello" }] });
  await lines.getByText("Retried 3 times").click();
  await page.getByText("Busy.").waitFor();
  expect([await lines.count(), await page.locator(".codicon-warning").count()]).toEqual([1, 0]);

  await send({
    type: "events",
    events: [
      { ...reply("Hello"), seq: 5, at: 5 },
      { ...retry(1), seq: 6 },
    ],
  });
  await lines.getByText("Retrying (1 of 5)").waitFor();
  expect(await lines.count()).toBe(2);
});

test("answers and notes stay in view when the turn's calls collapse", async () => {
  const decided = (callId, title, approved, note) => [
    { type: "approval-request", callId, title, effects: [] },
    { type: "approval", callId, approved, note },
  ];
  const { page } = await open({
    events: [
      user("Go"),
      reply("", "a", "b", "c", "d", "e"),
      { type: "question", callId: "a", question: "Which one?" },
      {
        type: "tool-result",
        callId: "a",
        status: "done",
        text: "",
        details: { answer: "The <b>red</b> one" },
        attachments: [{ label: "a.css", text: "" }],
      },
      ...decided("b", "Run rm x", false, "Keep it"),
      ...decided("c", "Edit y", true, "Add a test too"),
      ...decided("d", "Edit z", true, undefined),
      { type: "tool-result", callId: "e", status: "done", text: "", details: { answer: "A tool's own data" } },
      { type: "run-end", status: "done" },
    ],
  });
  await page.getByText("Add a test too").waitFor();
  expect(await page.locator(".remark").allTextContents()).toEqual([
    "Which one?The <b>red</b> onea.css",
    "Rejected: Run rm xKeep it",
    "Accepted: Edit yAdd a test too",
  ]);
  expect(await page.locator(".tool").count()).toBe(0);
});

test("a message shows its fences as code and its images as thumbnails, and the rest as typed", async () => {
  const pixel =
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const attachments = ["here", "gone"].map((blob) => ({ label: blob, image: { mediaType: "image/png", blob } }));
  const { page } = await open({
    events: [user("# Keep  **this**\r\n```js\r\nlet a;\r\n```\r\n- [ ] and `this`", { attachments })],
    answers: { image: ({ blob }) => (blob === "here" ? pixel : undefined) },
  });
  expect(await page.getByAltText("Image: here").getAttribute("src")).toBe(pixel);
  expect(await page.locator(".user img").count()).toBe(1);
  expect(await page.locator(".user .code-block pre").textContent()).toBe("let a;");
  expect(await page.locator(".user").textContent()).toBe("# Keep  **this**jslet a;- [ ] and `this`heregone");
});

test("splitting at fences loses nothing but the fences", () => {
  const line = fc.constantFrom(
    "",
    "word",
    "  indented",
    "\ttab",
    "# a",
    "> b",
    "```",
    "```js",
    "~~~",
    "````",
    "a ``` b",
  );
  const content = (text) => text.split("\n").filter((each) => each && !/^(```|~~~)/.test(each));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const typed = lines.join("\n");
      expect(splitAtFences(typed).flatMap(({ text }) => content(text))).toEqual(content(typed));
    }),
    SEEDED,
  );
});

test("a task list has checkboxes, and other brackets stay text", async () => {
  const { page } = await open({
    events: [reply("- [x] One\n  1. [ ] **Two**\n- [x](a.ts) link\n- `[x] code`\n\n[ ] Prose")],
  });
  await page.getByText("[ ] Prose").waitFor();
  const boxes = await page.getByRole("checkbox").all();
  expect(await Promise.all(boxes.map((box) => box.isChecked()))).toEqual([true, false]);
  expect(await page.locator("ol > li").textContent()).toBe("Two");
});

test("a shell call shows its whole command, and its output wraps", async () => {
  const command = `echo ${"long ".repeat(20)}end`;
  const { page } = await open({
    events: [
      reply("", "a"),
      { type: "tool-start", callId: "a", title: "Run echo", effects: [{ kind: "command", command, cwd: "." }] },
      { type: "tool-result", callId: "a", status: "done", text: "long ".repeat(20), durationMs: 5 },
    ],
  });
  expect(await page.locator(".command-text").textContent()).toBe(command);
  expect(await scrollsSideways(page.locator(".output"))).toBe(false);
});

test("the tables of real commands become lists that fit, and columns without valid data keep their alignment", async () => {
  const { workspace } = await tempProject().open();
  const commands = await workspace.get("commands");
  const { page, send } = await open();
  const show = async (title, result) => {
    await send({ type: "output", output: { title, ...result } });
    await page.getByRole("group", { name: title }).waitFor();
    return page.getByRole("group", { name: title });
  };
  const input = { workspace, dialogs: {}, signal: new AbortController().signal, session: async () => undefined };
  for (const [line, name] of [
    ["/help", "/undo"],
    ["/agents list", "build"],
    ["/plugins list", "loop"],
    ["/doctor", "Node.js"],
  ]) {
    const { text, parts } = await commands.runSlash(line, input);
    const card = await show(line, { text, parts });
    expect(await card.locator("li strong").allTextContents()).toContain(name);
    expect(await scrollsSideways(card.locator(".result-body"))).toBe(false);
  }
  await page.getByRole("img", { name: "ok" }).first().waitFor();
  expect(
    await (await show("/own", { text: "a    1\nbcd  2", parts: [{ rows: [["a", 1]] }] })).locator("pre").count(),
  ).toBe(1);
  expect(await (await show("/prose", { text: "It is done." })).locator("pre").count()).toBe(0);
});

test("a thread read in parts has each command's result in its place", () => {
  const activeEvents = Array.from({ length: 400 }, (_, index) => ({ ...user("Hi"), seq: index + 1 }));
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 400 })), (unsorted) => {
      const places = unsorted.toSorted((a, b) => a - b);
      const kept = new CommandOutputs();
      for (const [index, place] of places.entries())
        kept.add({ id: "t", activeEvents: activeEvents.slice(0, place) }, { title: String(index), text: "" });
      kept.add({ id: "other", activeEvents }, { title: "Another thread's", text: "" });
      kept.add({ id: "t", activeEvents: [{ seq: 401 }] }, { title: "Rewound", text: "" });
      const transcript = new Transcript({ ...eventsBefore(activeEvents), outputs: kept.of({ id: "t", activeEvents }) });
      while (transcript.earliest.value) transcript.prepend(eventsBefore(activeEvents, transcript.earliest.value));
      const found = transcript.view.value.rows.flatMap(({ title }, row) => (title ? [[title, row]] : []));
      expect(found).toEqual(places.map((place, index) => [String(index), place + index]));
    }),
    SEEDED,
  );
});
