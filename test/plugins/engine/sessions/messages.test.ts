// A message is one value, fixed when it is sent.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { call, say, scriptedModel, withoutFacts } from "../../../support/model-server.ts";
import { openSession, plugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const GIF = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA=";
const IMAGE = { label: "dot.gif", ref: { kind: "image", value: GIF } };
const SECRET = "hunter2-very-secret-value";
const PATIENCE = { timeout: 30_000 };
/** `@slow:PATH` is read once that file exists. It ignores its signal. */
const SLOW = plugin(
  "slow",
  { contributes: { attachmentKinds: [{ name: "slow", description: "Slow", takesValue: true }] } },
  `context.bind("attachmentKinds", "slow", { resolve: async (path) => {
    const fs = await import("node:fs");
    while (!fs.existsSync(path)) await new Promise((resolve) => setTimeout(resolve, 10).unref());
    return [{ label: "slow", text: "late" }];
  } });`,
);

const own = (attachments) => attachments.filter(({ automatic }) => !automatic);

/** The model does not answer its first request until `release` is called. */
async function start(files = {}, { first = say("First"), then = [] } = {}) {
  const gate = {};
  const asked = new Promise((resolve) => (gate.ask = resolve));
  const released = new Promise((resolve) => (gate.release = () => resolve(first)));
  const project = tempProject({ ".env": `API_TOKEN=${SECRET}\n`, ...files }, { home: SLOW });
  const model = await scriptedModel([() => (gate.ask(), released), ...then]);
  const opened = await openSession(project, { model, attended: true });
  const { session } = opened;
  return {
    ...opened,
    project,
    model,
    asked,
    release: gate.release,
    queued: (count) => expect.poll(() => session.state().queue, PATIENCE).toHaveLength(count),
    waiting: () => session.state().queue.map(({ text, held }) => (held ? `${text} (held)` : text)),
    said: () => session.thread.activeEvents.flatMap((event) => (event.type === "user" ? event.text : [])),
    lastSent: () => withoutFacts(model.requests.at(-1).messages.findLast(({ role }) => role === "user").content),
  };
}

test.each(["prompt", "steer"])("a waiting %s has the lines and files of the moment that it was sent", async (kind) => {
  const { project, session, prompt, asked, release, queued, lastSent } = await start({
    "a.js": "keep()\nremove()\n",
    "b.md": `before ${SECRET}`,
  });
  const running = prompt("Work");
  await asked;
  const selection = { label: "a.js:2", ref: { kind: "file", value: "a.js:2" } };
  const waits = session.send({ kind, text: "Delete this, see @b.md", attachments: [selection] });
  await queued(1);
  project.write({ "a.js": "added()\nkeep()\nremove()\n", "b.md": "after" });
  release();
  await Promise.all([running, waits]);
  expect(lastSent().match(/keep|remove|before|after/g)).toEqual(["remove", "before"]);
  expect(fs.readFileSync(session.thread.path, "utf8")).not.toContain(SECRET);
});

test("a protected file is refused when it is sent, and the turn and the queue go on", async () => {
  const { prompt, asked, release, said } = await start();
  const running = prompt("Work");
  await asked;
  const [refused, next] = [prompt("Read @.env"), prompt("Next")];
  await expect(refused).rejects.toThrow("credential");
  release();
  await Promise.all([running, next]);
  expect(said()).toEqual(["Work", "Next"]);
});

test("quick messages keep their order while the first is read, even if the turn ends meanwhile", async () => {
  const { project, prompt, asked, release, said, events } = await start();
  const [first, second] = ["one", "two"].map((name) => `@slow:${project.path(name)}`);
  const all = [prompt(first), prompt(second), prompt("Third")];
  project.write({ one: "" });
  await asked;
  release();
  await expect.poll(() => events("run-end"), PATIENCE).toHaveLength(1);
  all.push(prompt("Fourth"));
  project.write({ two: "" });
  await Promise.all(all);
  expect(said()).toEqual([first, second, "Third", "Fourth"]);
});

test("Stop does not wait for an attachment, and its message is refused", async () => {
  const { project, session, prompt, asked, waiting } = await start();
  const running = prompt("Work");
  await asked;
  const refused = expect(prompt(`@slow:${project.path("never")}`)).rejects.toThrow("was not sent");
  await Promise.all([session.send({ kind: "cancel" }), running, refused]);
  expect(waiting()).toEqual([]);
});

test("a message that an earlier release queued is read when its turn comes", async () => {
  const { session, release, lastSent } = await start({ "a.txt": "one", "b.txt": "two" });
  const log = await session.thread.lock();
  const attachments = [{ label: "a.txt", ref: { kind: "file", value: "a.txt" } }];
  log.append({ type: "queued", id: "old", steer: false, text: "See @b.txt", attachments });
  log.release();
  release();
  await session.send({ kind: "resume" });
  expect(lastSent()).toMatch(/one[^]*two/);
});

test("the preview is what is sent, lists what cannot be, and fetches no page", async () => {
  const { session, model, release, events } = await start({ "README.md": `Key: ${SECRET}` });
  const message = { text: "See @README.md", attachments: [{ label: "pasted.log", text: `Used ${SECRET}` }] };
  const preview = await session.preview(message);
  expect(preview.map(({ text }) => text)).toEqual(["Used [redacted]", "Key: [redacted]"]);
  expect(await session.preview({ text: "@.env @http://127.0.0.1:9/page" })).toEqual([
    { label: ".env", problem: expect.stringContaining("credential") },
    { label: "http://127.0.0.1:9/page", text: expect.stringContaining("when you send") },
  ]);
  expect([session.thread.events, model.requests]).toEqual([[], []]);
  release();
  await session.send({ kind: "prompt", ...message });
  expect(own(events("user")[0].attachments)).toEqual(preview);
});

test("a resent message has each attachment once, as it was, and reads only what is new", async () => {
  const { project, session, release, events } = await start({ "a.txt": "old a", "b.txt": "old b", "c.txt": "c" });
  release();
  await session.send({ kind: "prompt", text: "See @a.txt @b.txt", attachments: [IMAGE] });
  project.write({ "a.txt": "new a", "b.txt": "new b" });
  const [{ seq, text, attachments }] = events("user");
  const renewed = { label: "b.txt", ref: { kind: "file", value: "b.txt" } };
  const edit = { text: `${text} and @c.txt`, fixedText: text, attachments: [...own(attachments), renewed] };
  await session.send({ kind: "replace", seq, ...edit });
  const sent = own(events("user")[1].attachments).map((each) => each.text ?? each.label);
  expect(sent).toEqual(["dot.gif", "old a", "new b", "c"]);
});

describe("after Stop, with E queued and F steering", () => {
  async function stopped() {
    const started = await start();
    const { session, prompt, asked, queued } = started;
    const all = [prompt("A")];
    await asked;
    all.push(prompt("E"), session.send({ kind: "steer", text: "F" }));
    await queued(2);
    return { ...started, stopping: Promise.all([...all, session.send({ kind: "cancel" })]) };
  }

  test("a new message runs alone, and the others wait until they are asked for", async () => {
    const { session, sessions, prompt, stopping, said, waiting } = await stopped();
    await stopping;
    await Promise.all([prompt("G"), prompt("H")]);
    expect(said()).toEqual(["A", "G", "H"]);
    expect(waiting()).toEqual(["E (held)", "F (held)"]);
    expect(sessions.open(session.thread.id).state().queue).toEqual(session.state().queue);
    const sendF = { kind: "prompt", text: "F", queueId: session.state().queue[1].id };
    await session.send(sendF);
    expect([said().at(-1), waiting()]).toEqual(["F", ["E (held)"]]);
    await expect(session.send(sendF)).rejects.toThrow("no longer in the queue");
    await session.send({ kind: "resume" });
    expect([said().at(-1), waiting()]).toEqual(["E", []]);
  });

  test("so does one that is sent while the turn is still stopping", async () => {
    const { prompt, stopping, said } = await stopped();
    await Promise.all([prompt("G"), stopping]);
    expect(said()).toEqual(["A", "G"]);
  });

  test("so does one that waits for other work, such as a compaction", async () => {
    const { session, prompt, stopping, said } = await stopped();
    await stopping;
    await Promise.all([session.withRun(async () => {}), prompt("G")]);
    expect(said()).toEqual(["A", "G"]);
  });

  test("an edit of the first message keeps them", async () => {
    const { session, stopping, events, said, waiting } = await stopped();
    await stopping;
    await session.send({ kind: "replace", seq: events("user")[0].seq, text: "Better" });
    expect([said(), waiting()]).toEqual([["Better"], ["E (held)", "F (held)"]]);
  });

  test("a resumed turn gets them as it would have", async () => {
    const { session, stopping, said } = await stopped();
    await stopping;
    await session.send({ kind: "resume" });
    expect(said()).toEqual(["A", "F", "E"]);
  });
});

describe("an answer", () => {
  async function asking(options?) {
    const started = await start(
      { "a.txt": "the text of a" },
      { first: call("ask_user", { question: "Which?", options }) },
    );
    started.release();
    const running = started.prompt();
    await expect.poll(() => started.session.state().question, PATIENCE).toBeDefined();
    return { ...started, running };
  }

  test("takes files and images to the model, and can be given again if it is refused", async () => {
    const { session, model, events } = await asking();
    await expect(session.send({ kind: "answer", text: "@.env" })).rejects.toThrow("credential");
    await session.send({ kind: "answer", text: "This: @a.txt", attachments: [IMAGE] });
    expect(model.lastToolResult()).toMatch(/answered: This: @a.txt[^]*the text of a/);
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain(GIF);
    expect(events("tool-result")[0].attachments).toMatchObject([
      { label: "dot.gif", image: { mediaType: "image/gif" } },
      { label: "a.txt", text: "the text of a" },
    ]);
  });

  test("attaches nothing that the model's own option mentions", async () => {
    const { session, model } = await asking(["Use @a.txt"]);
    await session.send({ kind: "answer", text: "Use @a.txt" });
    expect(model.lastToolResult()).toBe("The user answered: Use @a.txt");
  });
});
