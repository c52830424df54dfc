// `npm run soak:kills` runs this with 200 kills.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { say, startModelServer } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { edit, numbered, sh, treeOf, write } from "./agent.ts";

const KILLS = process.env.npm_lifecycle_event === "soak:kills" ? 200 : 6;
const BULK = Array.from({ length: 40 }, (_, n) => `bulk/${n}.txt`);
const OLD = {
  "big.txt": numbered(20_000),
  "small.txt": "old\n",
  "sub/in.txt": "old\n",
  ...Object.fromEntries(BULK.map((path) => [path, `old ${path}\n`])),
};
const NEW = {
  "big.txt": OLD["big.txt"].replace("line 7.", "new"),
  "small.txt": "new\n",
  "made.txt": "new\n",
  "sub/in.txt": "new\n",
};
const STEPS = [
  edit("big.txt", "line 7.", "new"),
  sh("echo new > ../draft; mv ../draft sub/in.txt"),
  write("made.txt", "new\n"),
  sh("rm bulk/*"),
  edit("small.txt", "old", "new"),
];

function setUp(git) {
  const project = tempProject(OLD);
  for (const folder of git ? ["sub", "."] : ["sub"])
    for (const args of [
      ["init", "-q"],
      ["add", "--no-warn-embedded-repo", "."],
      ["commit", "-qm", "Start"],
    ])
      project.git("-C", folder, ...args);
  return project;
}

const contents = (project) =>
  Object.fromEntries(
    Object.keys({ ...OLD, ...NEW })
      .filter(project.has)
      .map((path) => [path, project.read(path)]),
  );
const logged = (project, type) =>
  project.logs().some((path) => fs.readFileSync(path, "utf8").includes(`"type":"${type}"`));

/** Runs the CLI, and kills it `delay` ms after it has logged an event of this type. Gives the time from then to its end. */
async function runAndKill(project, args, model, type, delay = Infinity) {
  const run = project.start(args, { model });
  while (run.child.exitCode === null && !logged(project, type)) await sleep(3);
  const started = performance.now();
  const timer = delay < Infinity && setTimeout(() => run.child.kill("SIGKILL"), delay);
  await run.done;
  clearTimeout(timer);
  return { took: performance.now() - started, killed: run.child.signalCode === "SIGKILL" };
}

test(
  `${KILLS} kills at random moments leave the thread openable, every file old or new, and all of it undoable`,
  { timeout: 3_600_000 },
  async ({ onTestFinished }) => {
    const model = await startModelServer(
      ({ body }) => STEPS[body.messages.filter(({ role }) => role === "tool").length] ?? say("Done."),
    );
    onTestFinished(() => model.close());
    const phases = [
      [["-y", "Go"], "user"],
      [["undo", "-y"], "undo-start"],
    ];
    const trial = setUp(true);
    const spans = [];
    for (const [args, type] of phases) spans.push((await runAndKill(trial, args, model, type)).took);

    const moments = fc.sample(fc.noBias(fc.nat(1000)), { seed: 4, numRuns: KILLS * 5 });
    let [kills, rounds] = [0, 0];
    const play = async (round) => {
      expect(round, "most runs ended before their kill").toBeLessThan(moments.length);
      const project = setUp(round % 2 === 0);
      const gitFolders = treeOf(project.root, { git: true });
      const phase = round % 3 === 2 ? 1 : 0;
      if (phase) await project.run(phases[0][0], { model });
      const [args, type] = phases[phase];
      const { killed, took } = await runAndKill(project, args, model, type, (spans[phase] * moments[round]) / 1000);
      // A span taken while the machine was busy would put most kills after the end.
      if (killed) kills++;
      else spans[phase] = took;
      // A command outlives the kill by a moment.
      await sleep(200);

      const found = contents(project);
      for (const path of Object.keys({ ...OLD, ...NEW }))
        expect([OLD[path], NEW[path]].includes(found[path]), `${path} in round ${round}`).toBe(true);
      const { host, workspace } = await project.open();
      const [session, changes] = [(await workspace.get("sessions")).latest(), await workspace.get("changes")];
      const report = await changes.undo(session, { confirm: async () => true }).catch((error) => {
        expect(error.code).toBe("undo.nothing");
      });
      expect(session.thread.problems).toEqual([]);
      expect(report?.left ?? []).toEqual([]);
      expect(contents(project), `round ${round}`).toEqual(OLD);
      if (phase) {
        await changes.redo(session);
        expect(contents(project), `round ${round}`).toEqual(NEW);
      }
      expect(treeOf(project.root, { git: true })).toEqual(gitFolders);
      await host.dispose();
      fs.rmSync(project.root, { recursive: true });
    };
    // Two at a time, since much of a round is waiting.
    const lane = async () => {
      while (kills < KILLS) await play(rounds++);
    };
    await Promise.all([lane(), lane()]);
  },
);
