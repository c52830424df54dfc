// Damaged records and wrong clocks.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { withTasks } from "./support.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];
const START = Date.parse("2030-03-04T12:00:00Z");
const SLOWLY = { timeout: 60_000, interval: 200 };

/** The product reads the time from a file, and its tasks are skipped by `when`, which still records each occurrence. */
async function withClock(task) {
  const made = await withTasks({ a: { timezone: "UTC", when: "exit 1", ...task } }, {}, { git: false });
  const { project, env } = made;
  const [file, preload] = ["offset", "clock.cjs"].map((name) => join(project.userFolder, name));
  fs.writeFileSync(
    preload,
    `const real = Date.now; Date.now = () => real() + Number(require("fs").readFileSync(${JSON.stringify(file)}, "utf8"));`,
  );
  env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  const setClock = (offset) => {
    fs.writeFileSync(`${file}.new`, String(START + offset - Date.now()));
    fs.renameSync(`${file}.new`, file);
  };
  /** Gives the occurrences that the tick started. */
  const tickAt = async (offset) => {
    setClock(offset);
    const { stderr } = await made.tasks(["tick"]);
    return [...stderr.matchAll(/^a-(\d+-\d+): skipped\. "exit 1"/gm)].map(([, time]) => time);
  };
  return { ...made, setClock, tickAt };
}

const storeOf = ({ home }, name) => {
  const [folder] = fs.readdirSync(join(home, "task-runs")).map((key) => join(home, "task-runs", key));
  return join(
    folder,
    fs.readdirSync(folder).find((each) => each.startsWith(`${name}-`)),
  );
};

test("a tick with the clock a year ahead does not silence a task, and no occurrence runs twice", async () => {
  const { tickAt } = await withClock({});
  const ticks = [];
  for (const offset of [0, 365 * DAY, DAY, DAY - 545 * MINUTE, DAY, 364 * DAY, 365 * DAY, 366 * DAY])
    ticks.push(...(await tickAt(offset)));
  expect(ticks).toEqual(["20310304-030000", "20300305-030000", "20310303-030000", "20310305-030000"]);
});

test("a task that was first seen, or resumed, under a wrong clock still runs", async () => {
  const { tasks, tickAt } = await withClock({});
  await tickAt(365 * DAY);
  await tasks(["resume", "a"]);
  expect([await tickAt(0), await tickAt(DAY)]).toEqual([[], ["20300305-030000"]]);
});

test("a daemon notices that the clock has been set back", async () => {
  const { project, setClock, daemon } = await withClock({ cron: "* * * * * *" });
  setClock(365 * DAY);
  const { output } = daemon(undefined, "--dir", project.root);
  await expect.poll(() => output.stderr, SLOWLY).toMatch(/a-2031/);
  setClock(0);
  await expect.poll(() => output.stderr, SLOWLY).toMatch(/a-2030/);
});

test("a damaged state is rebuilt, and a damaged pause keeps the task paused", async () => {
  const { project, tasks, json, tickAt } = await withClock({});
  await tickAt(0);
  await tickAt(DAY);
  const store = storeOf(project, "a");
  fs.writeFileSync(join(store, "state.json"), '{"since":"never"}');
  fs.writeFileSync(join(store, "runs/a-20300305-030000.json"), "\0\0\0");
  expect((await json(["list"])).problems).toHaveLength(2);
  expect([await tickAt(DAY), await tickAt(2 * DAY)]).toEqual([[], ["20300306-030000"]]);
  fs.writeFileSync(join(store, "pause.json"), "null");
  expect([await tickAt(3 * DAY), (await json(["list"])).items[0].paused]).toEqual([
    [],
    expect.stringMatching(/pause.json cannot be read/),
  ]);
  await tasks(["resume", "a"]);
  await tasks(["discard", "a-20300305-030000"]);
  expect([await tickAt(4 * DAY), (await json(["list"])).problems]).toEqual([["20300308-030000"], []]);
});

test("an empty run record harms no other task, and its work can still be merged", async () => {
  const { project, tasks, json } = await withTasks({ a: { approval: "auto-edits" }, b: {} });
  const { id } = await json(["run", "a"], await scriptedModel([call("write_file", { path: "x", content: "1" })]));
  const record = join(storeOf(project, "a"), "runs", `${id}.json`);
  fs.writeFileSync(record, "");
  expect(await json(["list"])).toMatchObject({ items: [{ name: "a" }, { name: "b" }], problems: [{ path: record }] });
  expect((await json(["inbox"])).items).toMatchObject([{ id, error: { code: "tasks.unreadable" } }]);
  expect((await json(["show", "a"])).files).toMatchObject([{ path: "x" }]);
  await tasks(["merge", "a"]);
  expect([project.read("x"), (await json(["list"])).problems]).toEqual(["1", []]);
});
