import { describe, expect, test } from "vitest";
import { useChatPage } from "../../../support/chat-page.ts";

const open = useChatPage();

test("Enter sends the message and empties the composer", async () => {
  const { page, posted } = await open();
  await page.locator("#composer").fill("Hello");
  await page.keyboard.press("Enter");
  await expect.poll(() => posted("intent")).toMatchObject([{ intent: { kind: "prompt", text: "Hello" } }]);
  expect(await page.locator("#composer").inputValue()).toBe("");
});

const OPEN_FILE = { label: "a.ts", text: "The user has this file open in the editor.", automatic: true };
const selecting = (lines, text) => ({
  type: "editorContext",
  context: {
    file: OPEN_FILE,
    selection: { label: `a.ts:${lines}`, ref: { kind: "file", value: `a.ts:${lines}` } },
    selectionId: `a.ts:${text}`,
  },
});
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Sends the text, and returns the intent. */
async function enter({ page, posted }, text) {
  const before = posted("intent").length;
  await page.locator("#composer").fill(text);
  await page.locator("#composer").press("Enter");
  await expect.poll(() => posted("intent")).toHaveLength(before + 1);
  return posted("intent").at(-1).intent;
}
const labels = ({ attachments }) => attachments.map(({ label }) => label);

test("a selection that is switched off stays off until it changes", async () => {
  const chat = await open();
  await chat.send(selecting("2", "first"));
  await button(chat.page, "Remove a.ts:2").click();
  expect(labels(await enter(chat, "One"))).toEqual(["a.ts"]);
  await chat.send({ type: "editorContext", context: { file: { ...OPEN_FILE, label: "b.ts" } } });
  await chat.send(selecting("5", "first"));
  expect(labels(await enter(chat, "Moved by an edit above it"))).toEqual(["a.ts"]);
  await chat.send(selecting("6", "second"));
  expect(labels(await enter(chat, "Another"))).toEqual(["a.ts", "a.ts:6"]);
});

test("the context panel previews the message with its typed mentions", async () => {
  const preview = ({ text }) =>
    text.includes("@diff")
      ? [
          { label: "git diff", text: "+added" },
          { label: ".env", problem: "Access denied." },
        ]
      : [];
  const { page } = await open({ answers: { preview } });
  await button(page, "Context").click();
  await page.locator("#composer").fill("Review @diff and @.env now");
  await page.locator(".context summary").getByText("git diff").click();
  await page.locator(".context pre").getByText("+added").waitFor();
  expect(await page.locator(".context").innerText()).toMatch(/cannot be sent\s+Access denied/);
});

describe("edit and resend", () => {
  const sent = [
    { ...OPEN_FILE, label: "old.ts" },
    { label: "b.md", text: "as it was" },
  ];
  const facts = { label: "workspace", text: "Branch: main", automatic: true };
  const events = [{ type: "user", text: "See @b.md now", attachments: [facts, ...sent] }];
  async function editing() {
    const chat = await open({ events, draft: { text: "half typed", attachments: [{ label: "own.log", text: "x" }] } });
    await chat.send(selecting("2", "first"));
    await chat.page.locator(".user").hover();
    await button(chat.page, "Edit and resend").click();
    await chat.page.getByText("Editing an earlier message").waitFor();
    expect(await chat.page.locator("#composer").inputValue()).toBe("See @b.md now");
    return chat;
  }

  test("sends the attachments that the message had, and gives the draft back", async () => {
    const chat = await editing();
    expect(await enter(chat, "Read @b.md again")).toMatchObject({
      kind: "replace",
      seq: 1,
      attachments: sent,
      fixedText: "See @b.md now",
    });
    expect(await chat.page.locator("#composer").inputValue()).toBe("half typed");
  });

  test("opens no menu for a mention where the caret was", async () => {
    const { page, posted } = await open({
      events,
      answers: { suggest: () => [{ kind: "file", value: "b", label: "b" }] },
    });
    await page.locator("#composer").fill("Hmm @b");
    await page.getByRole("option").waitFor();
    await page.locator(".user").hover();
    await button(page, "Edit and resend").click();
    await page.keyboard.press("Enter");
    await expect.poll(() => posted("intent")).toMatchObject([{ intent: { kind: "replace", text: "See @b.md now" } }]);
  });

  test("is cancelled by Escape, which loses no message that was refused meanwhile", async () => {
    const chat = await editing();
    await chat.send({ type: "failure", error: { code: "x", problem: "Refused." }, unsent: { text: "refused" } });
    await chat.page.keyboard.press("Escape");
    await expect.poll(() => chat.page.locator("#composer").inputValue()).toBe("refused\nhalf typed");
    const intent = await enter(chat, "New");
    expect([intent.kind, intent.fixedText, labels(intent)]).toEqual([
      "prompt",
      undefined,
      ["own.log", "a.ts", "a.ts:2"],
    ]);
  });
});

test("a message that is not sent can be sent or edited, with what it had", async () => {
  const message = {
    text: "Delete this",
    attachments: [{ label: "a.ts:1-1", text: "old()" }],
    fixedText: "Delete this",
  };
  const chat = await open({ state: { queue: [{ id: "e", steer: false, held: true, ...message }] } });
  await chat.send(selecting("2", "first"));
  expect(await chat.page.locator(".queue").innerText()).toContain("Not sent");
  expect(await button(chat.page, "Resume").count()).toBe(0);
  await button(chat.page, "Send this message").click();
  await button(chat.page, "Remove from the queue and edit").click();
  await expect.poll(() => chat.posted("intent")).toHaveLength(2);
  await enter(chat, "Delete that");
  expect(chat.posted("intent")).toMatchObject([
    { intent: { kind: "prompt", queueId: "e", ...message } },
    { intent: { kind: "unqueue", id: "e" } },
    { intent: { ...message, text: "Delete that" } },
  ]);
});

test("an answer carries the attachments", async () => {
  const attachments = [{ label: "a.log", text: "x" }];
  const state = { running: true, question: { callId: "1", question: "Which?" } };
  const chat = await open({ state, draft: { text: "", attachments } });
  expect(await enter(chat, "This one")).toMatchObject({ kind: "answer", text: "This one", attachments });
  expect(await chat.page.locator(".composer .chips").count()).toBe(0);
});

test("a message that was begun before a question arrived is queued, unless the user makes it the answer", async () => {
  const chat = await open({ state: { running: true } });
  const ask = (callId) => chat.setState({ running: true, question: { callId, question: "Which?" } });
  await chat.page.locator("#composer").fill("Then the docs");
  await ask("1");
  await chat.page.getByText("Enter queues this message").waitFor();
  await chat.page.keyboard.press("Enter");
  await chat.page.locator("#composer").fill("Red");
  await chat.page.keyboard.press("Enter");
  await chat.page.locator("#composer").fill("Blue");
  await ask("2");
  await button(chat.page, "Send as Answer").click();
  await expect
    .poll(() => chat.posted("intent").map(({ intent }) => `${intent.kind} ${intent.text}`))
    .toEqual(["prompt Then the docs", "answer Red", "answer Blue"]);
});

test("an added selection stands for the present one only while their text is the same", async () => {
  const chat = await open({ draft: { text: "", attachments: [{ label: "a.js:1", text: "one" }] } });
  const select = (label, selectedLines) => {
    const selection = { label, ref: { kind: "file", value: label } };
    const file = { label: "a.js", text: "", automatic: true };
    return chat.send({ type: "editorContext", context: { file, selection, selectionId: "a.js:id", selectedLines } });
  };
  const chips = () => chat.page.locator(".composer .chips li").count();
  await select("a.js:1", "other");
  await expect.poll(chips).toBe(2);
  await select("a.js:9", "one");
  await expect.poll(chips).toBe(1);
});

test("a queued message is edited apart from the draft", async () => {
  const queue = [{ id: "q", steer: false, text: "Waiting", fixedText: "Waiting" }];
  const { page, posted } = await open({ state: { running: true, queue }, draft: { text: "Half typed" } });
  await button(page, "Remove from the queue and edit").click();
  await page.keyboard.press("Enter");
  await expect.poll(() => posted("intent").at(-1)?.intent).toMatchObject({ kind: "prompt", text: "Waiting" });
  expect(await page.locator("#composer").inputValue()).toBe("Half typed");
});

test("the second click of a double click on Send does not stop the turn", async () => {
  const { page, posted, setState } = await open({ draft: { text: "Go" } });
  await button(page, "Send (Enter)").click();
  await setState({ running: true });
  await button(page, "Stop").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, "Attach files").click();
  await expect.poll(() => posted("pickFiles")).toHaveLength(1);
  expect(posted("intent")).toMatchObject([{ intent: { kind: "prompt" } }]);
});

test.each([
  ["picks the new first item", [{ kind: "file", value: "ab.ts", label: "ab.ts" }], ["ab.ts"], []],
  ["sends if nothing matches", [], [], ["See @ab"]],
])("Enter on a menu that is not current yet %s", async (_, found, chips, sent) => {
  let answer;
  const late = new Promise((resolve) => (answer = resolve));
  const suggest = (typed) => (typed === "a" ? [{ kind: "file", value: "a.ts", label: "a.ts" }] : late);
  const { page, posted } = await open({ answers: { suggest } });
  await page.locator("#composer").fill("See @a");
  await page.getByRole("option").waitFor();
  await page.keyboard.type("b\n");
  answer(found);
  await expect
    .poll(async () => [
      await page.locator(".composer .chips li").allInnerTexts(),
      posted("intent").map(({ intent }) => intent.text),
    ])
    .toEqual([chips, sent]);
});
