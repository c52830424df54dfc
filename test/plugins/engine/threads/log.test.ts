import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MessageMaker } from "../../../../plugins/engine/context/messages.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";

async function store(project = tempProject()) {
  return (await project.open()).workspace.get("threads");
}

async function written(threads, events) {
  const thread = threads.create();
  const writer = await thread.lock();
  for (const event of events) writer.append(event);
  writer.release();
  return thread;
}

const user = (text) => ({ type: "user", text });
const texts = (events) => events.filter(({ type }) => type === "user").map(({ text }) => text);

test("a log cut at any byte opens with every whole record, and can be written again", async () => {
  const threads = await store();
  const property = fc.asyncProperty(
    fc.array(fc.string({ unit: "binary" }), { minLength: 1, maxLength: 6 }),
    fc.nat(),
    async (messages, position) => {
      const { id, path, blobFolder } = await written(threads, messages.map(user));
      const whole = readFileSync(path);
      const cut = whole.subarray(0, position % whole.length);
      writeFileSync(path, cut);
      // A record that lacks only its line break is whole.
      const kept =
        whole
          .subarray(0, cut.length + 1)
          .toString()
          .split("\n").length - 1;
      const thread = threads.open(id);
      expect(readFileSync(path), "a reader repairs nothing").toEqual(cut);
      const writer = await thread.lock();
      writer.append(user("after"));
      writer.release();
      const again = threads.open(id);
      expect([texts(again.events), again.problems]).toEqual([
        [...messages.slice(0, Math.max(0, kept - 1)), "after"],
        [],
      ]);
      const torn = whole[cut.length] === 10 ? Buffer.alloc(0) : cut.subarray(cut.lastIndexOf(10) + 1);
      expect(again.events.filter(({ type }) => type === "notice")).toHaveLength(torn.length ? 1 : 0);
      if (torn.length) expect(readFileSync(join(blobFolder, readdirSync(blobFolder)[0]))).toEqual(torn);
    },
  );
  await fc.assert(property, runs(1, 200));
});

test("rewinds, and rewinds of rewinds, give the conversation as it stood", async () => {
  const threads = await store();
  const property = fc.asyncProperty(
    fc.array(fc.option(fc.nat(), { freq: 2 }), { minLength: 1, maxLength: 20 }),
    async (moves) => {
      const states = [[]];
      const events = moves.map((move, index) => {
        const to = move === null ? undefined : move % states.length;
        states.push(to === undefined ? [...states.at(-1), `m${index}`] : states[to]);
        return to === undefined ? user(`m${index}`) : { type: "rewind", to };
      });
      const thread = await written(threads, events);
      expect([texts(thread.activeEvents), texts(threads.open(thread.id).activeEvents)]).toEqual([
        states.at(-1),
        states.at(-1),
      ]);
    },
  );
  await fc.assert(property, runs(1, 100));
});

const RECORDS = [
  { type: "run-start", agent: "build", model: "m", approvalMode: "ask" },
  { type: "user", text: "Go", attachments: [{ label: "a", text: "b", image: { mediaType: "image/png", blob: "c" } }] },
  { type: "assistant", text: "", calls: [{ id: "1", name: "read_file", arguments: "{}" }], finish: "stop", model: "m" },
  { type: "tool-start", callId: "1", tool: "read_file", title: "Read", risk: "R0", allowedBy: "", effects: [] },
  {
    type: "tool-result",
    callId: "1",
    tool: "read_file",
    status: "done",
    text: "x",
    images: [{ mediaType: "image/png", blob: "c" }],
  },
  { type: "reminder", text: "Mind" },
  { type: "plan", steps: [{ text: "One", status: "done" }] },
  { type: "run-end", status: "failed", error: { code: "c", problem: "p" } },
].map((record, index) => ({ seq: index + 1, at: 1, ...record }));

const placesIn = (value) =>
  typeof value === "object"
    ? Object.entries(value).flatMap(([key, item]) => [[key], ...placesIn(item).map((rest) => [key, ...rest])])
    : [];

test("a log with any value lost or replaced can be listed, written and sent to the model", async () => {
  const threads = await store();
  const { id, path, blobFolder } = await written(threads, [user("one")]);
  const whole = [JSON.parse(readFileSync(path, "utf8").split("\n")[0]), ...RECORDS];
  const damage = fc.tuple(
    fc.constantFrom(...placesIn(whole)),
    fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }),
  );
  const property = fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 3 }), async (changes) => {
    const records = structuredClone(whole);
    for (const [keys, value] of changes) {
      const holder = keys.slice(0, -1).reduce((each, key) => each?.[key], records);
      if (holder && typeof holder === "object") holder[keys.at(-1)] = value;
    }
    writeFileSync(path, records.map((record) => `${JSON.stringify(record) ?? ""}\n`).join(""));
    threads.list();
    try {
      const thread = threads.open(id);
      (await thread.lock()).release();
      for (const { text } of new MessageMaker().messages(thread.activeEvents, blobFolder))
        expect(text).toBeTypeOf("string");
    } catch (error) {
      // A refusal names its cause, as for a later version.
      if (error.name !== "SleepyError") throw error;
    }
  });
  await fc.assert(property, runs(1, 500));
});

test("unknown events are kept, damaged lines are named, and a BOM and CRLF do no harm", async () => {
  const threads = await store();
  const { id, path } = await written(threads, [user("one")]);
  appendFileSync(
    path,
    '{"seq":2,"at":1,"type":"from-the-future"}\nnot json\n\n{"seq":3,"at":1,"type":"user"}\n{"seq":4,"at":1,"type":"user","text":"two"}\n',
  );
  writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  const thread = threads.open(id);
  expect(thread.events.map(({ type }) => type)).toEqual(["user", "from-the-future", "user"]);
  expect(thread.problems.map(({ line }) => line)).toEqual([4, 6]);
});

test("a log of a later version is refused and left alone", async () => {
  const threads = await store();
  const { id, path } = await written(threads, [user("one")]);
  writeFileSync(path, readFileSync(path, "utf8").replace('"version":1', '"version":2'));
  expect(() => threads.open(id)).toThrow("newer SleepyCode");
});

test("one writer at a time: the second is told who holds the thread, and can follow it", async () => {
  const project = tempProject();
  const [mine, theirs] = [await store(project), await store(project)];
  const thread = await written(mine, [user("one")]);
  const follower = theirs.latest();
  const writer = await thread.lock();
  await expect(follower.lock()).rejects.toThrow(`process ${process.pid}`);
  writer.append(user("two"));
  follower.refresh();
  expect(texts(follower.events)).toEqual(["one", "two"]);
  writer.release();
  (await follower.lock()).release();
});

test("a thread is listed by its first prompt, and one of another folder says where it is", async () => {
  const project = tempProject();
  const { host, workspace } = await project.open();
  const threads = await workspace.get("threads");
  const { id } = await written(threads, [user(`Fix "it"\nnow ${"x".repeat(50_000)}`)]);
  expect(threads.list()).toMatchObject([{ id, name: expect.stringMatching(/^Fix "it" now x+$/) }]);
  const elsewhere = await (await host.openWorkspace(project.userFolder)).get("threads");
  await expect(elsewhere.open(id).lock()).rejects.toThrow(project.root);
  expect(() => threads.open("../x")).toThrow("no thread");
});

test("a process killed during a call loses no finished step, and the call is not run again", async () => {
  const project = tempProject({
    "wait.cjs": 'require("fs").appendFileSync("runs.txt", "x"); setTimeout(() => {}, 5000);',
  });
  const model = await scriptedModel([
    call("write_file", { path: "a.txt", content: "kept" }),
    call("run_command", { command: "node wait.cjs" }),
    say("Recovered"),
  ]);
  const { child, done } = project.start(["-y", "Work"], { model });
  await expect.poll(() => project.has("runs.txt") && project.read("runs.txt"), { timeout: 60_000 }).toBe("x");
  child.kill("SIGKILL");
  await done;
  expect(await project.run(["-y", "--continue"], { model })).toMatchObject({ status: 0, stdout: "Recovered\n" });
  expect(project.events("tool-result").map(({ status }) => status)).toEqual(["done", "interrupted"]);
  expect([project.read("a.txt"), project.read("runs.txt")]).toEqual(["kept", "x"]);
  expect(model.lastToolResult()).toContain("Check the result before you repeat it");
});
