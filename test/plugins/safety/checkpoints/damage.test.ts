// When a checkpoint cannot be taken, or what was stored has been damaged.
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runWithin } from "../../../support/full-disk.ts";
import { say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { agentIn, numbered, pausingCommand, sh, treeOf } from "./agent.ts";

const yes = { confirm: async () => true };
const WORK = numbered(20_000);

function withUncommittedWork() {
  const project = tempProject({ "work.txt": "committed\n", "clean.txt": "clean\n" }, { git: true });
  project.write({ "work.txt": WORK });
  return project;
}

function storedFiles({ home }) {
  const folder = join(home, "checkpoints");
  const paths = fs.readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return paths.filter((path) => fs.statSync(path).isFile());
}

const zero = (path) => fs.writeFileSync(path, Buffer.alloc(fs.statSync(path).size));

describe("with no room for a checkpoint", () => {
  async function paused(...flags) {
    const [project, model] = [withUncommittedWork(), await scriptedModel([sh("echo gone > work.txt"), say("Done.")])];
    const full = (...args) => runWithin(64, project, args, model);
    if (!flags.length) await full("Go");
    expect(await full(...(flags.length ? [...flags, "Go"] : ["approve"]))).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/No checkpoint could be taken.*not enough disk space/),
    });
    expect([project.read("work.txt"), project.events("tool-start")]).toEqual([WORK, []]);
    return { project, model, full };
  }

  test("a command pauses, though it was approved, and runs after a second approval", async () => {
    const { project, full } = await paused();
    expect(storedFiles(project).filter((path) => path.endsWith(".tmp"))).toEqual([]);
    expect((await full("approve")).status).toBe(0);
    expect(project.read("work.txt")).toBe("gone\n");
    expect((await project.run(["undo"])).stderr).toMatch(/was not recorded/);
  });

  test("a rejected command does not run, even once there is room", async () => {
    const { project, model } = await paused("-y");
    await project.run(["reject"], { model });
    expect([project.read("work.txt"), project.events("tool-result")[0].status]).toEqual([WORK, "rejected"]);
  });

  test("once there is room, the approved command gets its checkpoint", async () => {
    const { project, model } = await paused("-y");
    await project.run(["approve"], { model });
    expect(project.read("work.txt")).toBe("gone\n");
    await project.run(["undo", "-y"]);
    expect(project.read("work.txt")).toBe(WORK);
  });

  test("a disk that fills up during the command does not cost the checkpoint", async () => {
    const project = tempProject({ "work.txt": "mine\n" });
    fs.writeFileSync(join(project.userFolder, "large"), WORK);
    const model = await scriptedModel([sh("ln -f ~/large work.txt"), say("Done.")]);
    await runWithin(64, project, ["-y", "Go"], model);
    expect(project.read("work.txt")).toBe(WORK);
    await project.run(["undo", "-y"]);
    expect(project.read("work.txt")).toBe("mine\n");
  });
});

test("when git fails, the user is asked, and can allow further commands", async () => {
  const project = withUncommittedWork();
  fs.writeFileSync(project.path(".git/index"), "This is not an index, though it is long enough for one.");
  const { workspace, model } = await agentIn(project);
  const session = (await workspace.get("sessions")).create({ attended: true });
  session.onEvent(({ type }) => {
    if (type === "approval-request") void session.send({ kind: "decide", approved: true, remember: true });
  });
  model.add(sh("echo 1 > work.txt"), sh("echo 2 >> work.txt"), say("Done."));
  await session.send({ kind: "prompt", text: "Go" });
  expect(project.events("approval-request")).toMatchObject([{ reason: expect.stringContaining("No checkpoint") }]);
  expect(project.read("work.txt")).toBe("1\n2\n");
});

test("whatever is damaged between commands is made again, and the next command can be undone", async () => {
  const project = withUncommittedWork();
  const agent = await agentIn(project);
  const replace = (path, make) => (fs.rmSync(path, { recursive: true }), make(path));
  const everyFile = (harm) => () => storedFiles(project).forEach((path) => harm(path));
  const only = (pattern, harm) => everyFile((path) => pattern.test(path) && harm(path));
  const own = join(project.home, "checkpoints/v1/workspaces", agent.workspace.key);
  const folders = [join(project.home, "checkpoints/v1/blobs"), join(own, "baselines"), join(own, "running")];
  const before = treeOf(project.root);
  // A snapshot reuses its copy of a file only if the file has been unchanged for two seconds.
  agent.clock.skip(2100);
  for (const damage of [
    only(/blobs/, zero),
    only(/index$/, zero),
    only(/index$/, fs.rmSync),
    only(/HEAD$/, zero),
    everyFile(zero),
    everyFile((path) => fs.writeFileSync(path, "null")),
    everyFile((path) => replace(path, fs.mkdirSync)),
    () => folders.forEach((path) => replace(path, () => fs.writeFileSync(path, ""))),
  ]) {
    await agent.turn(sh("true"));
    damage();
    await agent.turn(sh("echo gone > work.txt; echo gone > clean.txt"));
    expect((await agent.undo(yes)).left).toEqual([]);
    expect(treeOf(project.root)).toEqual(before);
  }
});

test("a damaged copy is never written: it is fetched from git, or its file is reported and skipped", async () => {
  const project = withUncommittedWork();
  const agent = await agentIn(project);
  await agent.turn(sh("echo gone > work.txt; echo gone > clean.txt"));
  storedFiles(project).forEach(zero);
  expect(await agent.undo(yes)).toMatchObject({
    restored: ["clean.txt"],
    left: [{ path: "work.txt", reason: expect.stringContaining("damaged") }],
  });
  expect([project.read("clean.txt"), project.read("work.txt")]).toEqual(["clean\n", "gone\n"]);
});

test.each([
  ["is made again", "", "clean\n"],
  ["costs only the clean files if the index has moved on", "git add clean.txt", "gone\n"],
])("a baseline that is damaged during a command %s", async (_what, more, clean) => {
  const project = withUncommittedWork();
  const agent = await agentIn(project);
  const command = pausingCommand(project, "echo gone > work.txt; echo gone > clean.txt", more);
  const turn = agent.turn(command.step);
  await command.reached();
  for (const path of storedFiles(project)) if (path.endsWith("index")) fs.rmSync(path);
  command.go();
  await turn;
  await agent.undo(yes);
  expect([project.read("work.txt"), project.read("clean.txt")]).toEqual([WORK, clean]);
});
