// `npm run soak:runs` runs this with 200 kills.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { endWorkers, eventually, processesOf } from "../../../support/live-runs.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { REPO, tempProject } from "../../../support/project.ts";

const IS_SOAK = process.env.npm_lifecycle_event === "soak:runs";
const [THREADS, KILLS_EACH] = IS_SOAK ? [10, 20] : [1, 8];
const SEED = IS_SOAK ? Date.now() % 1_000_000 : 21;
const KILL = fc.record({
  isOfWorker: fc.boolean(),
  isAfterStep: fc.boolean(),
  pick: fc.nat(),
  afterMs: fc.noBias(fc.nat(600)),
});
const repeated = (values) => values.filter((value, index) => values.indexOf(value) !== index);

test.runIf(process.platform === "linux").each(Array.from({ length: THREADS }, (_, index) => SEED + index))(
  "killing workers and clients loses no finished step, runs no call twice and leaves no process (seed %i)",
  async (seed) => {
    let isOver = false;
    const model = await scriptedModel(({ body }) => {
      const step = body.messages.filter(({ role }) => role === "tool").length;
      return isOver ? say("Done.") : call("run_command", { command: `echo ${step} >> count.txt; sleep 0.05` });
    });
    const project = tempProject({}, { home: { "settings.json": { maxSteps: 1000, systemNotifications: false } } });
    endWorkers(project);
    expect((await project.run(["Count upwards"], { model })).status).toBe(3);
    const [thread, log] = [project.events()[0].id, project.logs()[0]];
    let printed = "";
    const start = (note, way) => {
      const script = join(import.meta.dirname, "fixtures/driver.mjs");
      const options = { cwd: project.root, env: project.env({ model }) };
      const child = spawn(process.execPath, [script, join(REPO, "dist/library.cjs"), thread, note, way], options);
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
      onTestFinished(() => void child.kill("SIGKILL"));
      return { child, note, way, done: once(child, "exit") };
    };
    const clients = [start("first", "worker"), start("second", "itself")];
    const workers = () => processesOf(project.home).filter(({ command }) => command.includes("worker.cjs"));

    const steps = () => fs.readFileSync(log, "utf8").split('"type":"tool-result"').length;
    const nextStep = (before = steps()) => eventually(() => expect(steps(), printed).toBeGreaterThan(before + 1));

    const written = [];
    for (const { isOfWorker, isAfterStep, pick, afterMs } of fc.sample(KILL, { seed, numRuns: KILLS_EACH })) {
      if (isAfterStep) await nextStep();
      await sleep(afterMs);
      written.push(fs.readFileSync(log, "utf8").replace(/[^\n]+$/, ""));
      if (isOfWorker)
        await eventually(() => {
          const alive = workers();
          process.kill(alive[pick % alive.length].pid, "SIGKILL");
        });
      else {
        const { child, done, note, way } = clients[pick % 2];
        child.kill("SIGKILL");
        await done;
        clients[pick % 2] = start(note, way);
      }
    }
    await nextStep();
    isOver = true;
    await Promise.all(clients.map(({ done }) => done));
    await eventually(() => expect(processesOf(project.home)).toEqual([]));

    expect(printed).toBe("");
    const whole = fs.readFileSync(log, "utf8");
    expect(written.filter((part) => !whole.startsWith(part))).toEqual([]);
    const [ran, results] = [project.read("count.txt").trim().split("\n").map(Number), project.events("tool-result")];
    expect(repeated(ran)).toEqual([]);
    expect(results.flatMap(({ status }, step) => (status === "done" && !ran.includes(step) ? step : []))).toEqual([]);
    const approved = project.events("approval").map(({ callId }) => callId);
    expect(repeated(approved)).toEqual([]);
    expect(ran.filter((step) => !approved.includes(results[step].callId))).toEqual([]);
    expect(
      project
        .events("user")
        .map(({ text }) => String(text))
        .sort(),
    ).toEqual(["Count upwards", "first", "second"]);
    expect(project.events("run-end").at(-1).status).toBe("done");
    const interrupted = results.filter(({ status }) => status === "interrupted").length;
    const moves = project.events("run-end").filter(({ error }) => error?.code === "paused.background").length;
    if (IS_SOAK)
      console.log(`${KILLS_EACH} kills: ${ran.length} calls ran, ${interrupted} were interrupted, ${moves} moves`);
  },
  300_000,
);
