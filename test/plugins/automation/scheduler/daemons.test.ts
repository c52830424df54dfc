import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { say, scriptedModel } from "../../../support/model-server.ts";
import { withTasks } from "./support.ts";

const KILLS = Number(process.env.DAEMON_KILLS ?? 4);
const PERIOD_MS = 2000;

test(
  "with five daemons, some killed at random, no occurrence starts twice and none is lost",
  { timeout: 120_000 + KILLS * 20_000 },
  async () => {
    const task = (name) => ({ cron: "*/2 * * * * *", prompt: `Work on ${name}.` });
    const home = { "settings.json": { systemNotifications: false } };
    const { project, daemon, history } = await withTasks({ a: task("a"), b: task("b") }, {}, { git: false, home });
    const [open, overlaps] = [new Set(), []];
    const model = await scriptedModel(async ({ body, res }) => {
      const prompt = body.messages.at(-1).content;
      if (open.has(prompt)) overlaps.push(prompt);
      open.add(prompt);
      res.on("close", () => open.delete(prompt));
      await delay(model.requests.length % 4 ? 500 : 2500);
      return say("Done.");
    });
    const daemons = Array.from({ length: 5 }, () => daemon(model));
    const moments = fc.sample(fc.record({ victim: fc.nat(4), pause: fc.nat(400) }), { seed: 6, numRuns: KILLS });
    for (const [round, { victim, pause }] of moments.entries()) {
      const seen = model.requests.length;
      await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBeGreaterThan(seen);
      await delay(pause);
      // Every fourth time it is all of them, so that a run in progress is sure to die.
      for (const index of round % 4 === 1 ? daemons.keys() : [victim]) {
        daemons[index].child.kill("SIGKILL");
        daemons[index] = daemon(model);
      }
    }
    for (const { child } of daemons) child.kill();
    await Promise.all(daemons.map(({ done }) => done));

    const runs = await history();
    for (const name of ["a", "b"]) {
      const own = runs.filter((run) => run.name === name).sort((x, y) => x.slot - y.slot);
      expect(own.slice(1).map(({ slot, count = 1 }) => slot - count * PERIOD_MS)).toEqual(
        own.slice(0, -1).map(({ slot }) => slot),
      );
    }
    const started = runs.filter(({ task: snapshot }) => snapshot);
    const threads = project.logs().length;
    expect([overlaps, model.requests.length <= threads, threads <= started.length]).toEqual([[], true, true]);
    expect(
      started.map(({ status }) => status).filter((status) => status !== "done" && status !== "interrupted"),
    ).toEqual([]);
    expect(started.filter(({ status }) => status === "done").length).toBeLessThanOrEqual(model.requests.length);
  },
);
