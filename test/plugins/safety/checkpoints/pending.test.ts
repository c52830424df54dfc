// One list of pending changes for the thread, measured against the last reviewed state.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { afterCommit, afterEdit } from "../../../../plugins/safety/checkpoints/reviewed-lines.ts";
import { call, say } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";
import { agentIn, edit, numbered, pausingCommand, sh, write } from "./agent.ts";

const TEXT = numbered(30);
const PENDING = { pending: true };
const change = (line, to = `new ${line}.`, from = `line ${line}.`) => edit("a.txt", from, to);
const withLines = (changes, text = TEXT) =>
  Object.entries(changes).reduce((all, [line, to]) => all.replace(`line ${line}.`, String(to)), text);

async function start(files = {}, services = {}) {
  const project = tempProject({ "a.txt": TEXT, ...files }, { git: true });
  // The project is from before the thread.
  execFileSync("git", ["commit", "--amend", "--no-edit", "--quiet"], {
    cwd: project.root,
    env: project.env({ env: { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" } }),
  });
  const agent = await agentIn(project, {}, services);
  const { changes, session } = agent;
  const hunks = async (path = "a.txt") => (await agent.files({ ...PENDING, path })).at(-1)?.hunks ?? [];
  return {
    project,
    agent,
    hunks,
    byHand: (from, to, path = "a.txt") => fs.writeFileSync(project.path(path), project.read(path).replace(from, to)),
    /** The changed lines of each pending hunk. */
    shown: async (path?) =>
      (await hunks(path)).map(({ lines }) => lines.filter((line) => /^[+-]/.test(line)).join("|")),
    keep: (request = {}) => changes.keep(session, { ...PENDING, ...request }),
    states: (turn) => changes.reviewStates(session.thread, turn),
  };
}

test("the changes of several turns are one diff, without the user's edits beside them", async () => {
  const { project, agent, shown, byHand } = await start();
  await agent.turn(change(5));
  byHand("line 6.", "mine 6.");
  await agent.turn(change(5, "newer 5.", "new 5."), change(20));
  byHand("line 4.", "line 4.\nmine too");
  byHand("line 21.\n", "");
  expect(await shown()).toEqual(["-line 5.|+newer 5.", "-line 20.|+new 20."]);
  await agent.undo(PENDING);
  expect(project.read("a.txt")).toBe(withLines({ 4: "line 4.\nmine too", 6: "mine 6." }).replace("line 21.\n", ""));
  expect(await agent.files(PENDING)).toEqual([]);
});

test("an edit inside a change stays marked with it, and undo asks before it removes that edit", async () => {
  const { project, agent, shown, byHand } = await start();
  await agent.turn(change(5));
  byHand("new 5.", "new 5, improved.");
  expect(await shown()).toEqual(["-line 5.|+new 5, improved."]);
  expect((await agent.undo(PENDING)).left).toEqual([{ path: "a.txt", reason: expect.stringContaining("you edited") }]);
  await agent.undo({ ...PENDING, confirm: async () => true });
  expect(project.read("a.txt")).toBe(TEXT);
  await agent.redo();
  expect(await shown()).toEqual(["-line 5.|+new 5, improved."]);
});

test("undoing all leaves what was kept, and a later change is measured from there", async () => {
  const { project, agent, hunks, shown, keep, states } = await start();
  await agent.turn(change(5), change(20), write("kept.txt", "kept\n"), write("other.txt", "other\n"));
  await keep({ path: "kept.txt" });
  await keep({ path: "a.txt", hunk: (await hunks())[0].id });
  await agent.turn(change(5, "newer 5.", "new 5."));
  expect(await shown()).toEqual(["-new 5.|+newer 5.", "-line 20.|+new 20."]);
  await agent.undo(PENDING);
  expect([project.read("a.txt"), project.has("kept.txt"), project.has("other.txt")]).toEqual([
    withLines({ 5: "new 5." }),
    true,
    false,
  ]);
  expect(await states(1)).toEqual({ "a.txt": "kept", "kept.txt": "kept" });
  await agent.redo();
  expect(await shown()).toEqual(["-new 5.|+newer 5.", "-line 20.|+new 20."]);
});

test("an undone hunk leaves the turn that made it, and can be redone", async () => {
  const { project, agent, hunks, shown } = await start();
  await agent.turn(change(5), change(12));
  await agent.turn(change(20));
  await agent.undo({ ...PENDING, path: "a.txt", hunk: (await hunks())[0].id });
  const counts = async (turn) => (await agent.files({ turn }))[0].added;
  expect([await counts(1), await counts(2), await counts("all")]).toEqual([1, 1, 2]);
  expect(agent.changes.redoable(agent.session.thread)).toEqual(["a.txt"]);
  await agent.undo({ turn: 2 });
  expect(project.read("a.txt")).toBe(withLines({ 12: "new 12." }));
  await agent.redo({ turn: 1 });
  expect(await shown()).toEqual(["-line 5.|+new 5.", "-line 12.|+new 12."]);
});

test("undoing all beside a kept hunk is divided among the turns, and each can be redone", async () => {
  const { project, agent, hunks, keep } = await start();
  await agent.turn(change(5));
  await agent.turn(change(12), change(20));
  await keep({ path: "a.txt", hunk: (await hunks())[1].id });
  await agent.undo(PENDING);
  expect([await agent.files({ turn: 1 }), (await agent.files({ turn: 2 }))[0].added]).toEqual([[], 1]);
  await agent.redo({ turn: 2 });
  expect(project.read("a.txt")).toBe(withLines({ 12: "new 12.", 20: "new 20." }));
  await agent.redo({ turn: 1 });
  expect(project.read("a.txt")).toBe(withLines({ 5: "new 5.", 12: "new 12.", 20: "new 20." }));
  expect((await agent.files({ turn: "all" }))[0].added).toBe(3);
});

test("unsaved text counts, so Ctrl+Z takes a change off the list and Ctrl+Y puts it back", async () => {
  let unsaved;
  const buffers = { unsaved: async () => unsaved && Buffer.from(unsaved), apply: async () => false };
  const { agent, shown, states } = await start({}, { "editor-buffers": buffers });
  await agent.turn(change(5));
  await agent.turn(edit("a.txt", "line 6.\n", ""));
  unsaved = withLines({ 5: "new 5." });
  expect(await shown()).toEqual(["-line 5.|+new 5."]);
  expect([await states(1), await states(2)]).toEqual([{ "a.txt": "pending" }, { "a.txt": "reverted" }]);
  await expect(agent.changes.commit(agent.session.thread, "More than is shown")).rejects.toThrow(/unsaved changes/);
  unsaved = TEXT;
  expect(await agent.files(PENDING)).toEqual([]);
  unsaved = undefined;
  expect(await shown()).toEqual(["-line 5.|-line 6.|+new 5."]);
});

test("an edit that another process made under unsaved text is reviewed and undone on disk", async () => {
  const { project, agent } = await start();
  await agent.turn(change(5));
  const applied = [];
  const buffers = { unsaved: async () => Buffer.from(`${TEXT}mine\n`), apply: async (edit) => applied.push(edit) > 0 };
  const { workspace, changes } = await agentIn(project, {}, { "editor-buffers": buffers });
  const session = (await workspace.get("sessions")).open(agent.session.thread.id);
  expect(await changes.files(session.thread, PENDING)).toMatchObject([{ added: 1, removed: 1 }]);
  expect(await changes.undo(session, PENDING)).toMatchObject({ restored: ["a.txt"], left: [] });
  expect([project.read("a.txt"), applied]).toEqual([TEXT, []]);
});

test("what is committed needs no review, whoever commits it and however the file is edited later", async () => {
  const { project, agent, shown, byHand, states } = await start();
  await agent.turn(change(5), change(20), write("b.txt", "b\n"));
  const whole = project.read("a.txt");
  fs.writeFileSync(project.path("a.txt"), withLines({ 5: "new 5." }));
  project.git("commit", "-qm", "Half", "a.txt");
  fs.writeFileSync(project.path("a.txt"), whole);
  expect(await shown()).toEqual(["-line 20.|+new 20."]);
  byHand("new 20.", "my 20.");
  project.git("add", ".");
  project.git("commit", "-qm", "The rest");
  byHand("new 5.", "my 5.");
  expect(await agent.files(PENDING)).toEqual([]);
  expect(await states(1)).toEqual({ "a.txt": "committed", "b.txt": "committed" });
});

test("a commit of other lines leaves the uncommitted text that the agent replaced for undo to bring back", async () => {
  const { project, agent, shown, byHand } = await start();
  byHand("line 5.", "mine 5.");
  await agent.turn(change(5, "new 5.", "mine 5."));
  project.write({ "a.txt": withLines({ 8: "mine 8." }) });
  project.git("commit", "-qam", "Another line");
  project.write({ "a.txt": withLines({ 5: "new 5.", 8: "mine 8." }) });
  expect(await shown()).toEqual(["-mine 5.|+new 5."]);
});

test.for(["\n", "\r\n"])("a partial commit leaves the line endings alone: %j", async (ending) => {
  const withEnding = (text) => text.replaceAll("\n", ending);
  const { project, agent } = await start();
  project.git("config", "core.autocrlf", "input");
  project.write({ "a.txt": withEnding(TEXT) });
  await agent.turn(change(3), change(27, `line 27. ${"long ".repeat(20)}`));
  const [whole, half] = [project.read("a.txt"), withEnding(withLines({ 3: "new 3." }))];
  project.write({ "a.txt": half });
  project.git("commit", "-qam", "Half");
  project.write({ "a.txt": whole });
  await agent.undo(PENDING);
  expect(project.read("a.txt")).toBe(half);
});

test("each commit is followed in its turn", async () => {
  const { project, agent, shown, byHand } = await start();
  await agent.turn(change(5));
  project.git("commit", "-qam", "First");
  byHand("new 5.", "mine 5.");
  await agent.turn(change(5, "newer 5.", "mine 5."), change(20));
  const whole = project.read("a.txt");
  project.write({ "a.txt": withLines({ 5: "new 5.", 20: "new 20." }) });
  project.git("commit", "-qam", "Second");
  project.write({ "a.txt": whole });
  expect(await shown()).toEqual(["-mine 5.|+newer 5."]);
});

test("the text of another branch is not taken for the agent's", async () => {
  const { project, agent } = await start();
  project.git("switch", "-qc", "other");
  project.write({ "a.txt": withLines({ 5: "theirs 5." }), "b.txt": "theirs\n" });
  project.git("add", ".");
  project.git("commit", "-qm", "Theirs");
  project.git("switch", "-q", "-");
  await agent.turn(change(5), write("b.txt", "b\n"));
  project.git("commit", "-qam", "Ours");
  project.git("stash", "-uq");
  project.git("switch", "-q", "other");
  expect(await agent.files(PENDING)).toEqual([]);
});

test("a commit on another branch, or one that was taken back, reviews nothing", async () => {
  const { project, agent, byHand } = await start();
  await agent.turn(change(5));
  project.git("stash", "-q");
  project.git("switch", "-qc", "hot");
  byHand("line 5.", "hot 5.");
  project.git("commit", "-qam", "Hot");
  project.git("switch", "-q", "-");
  project.git("stash", "pop", "-q");
  project.git("commit", "-qam", "Too soon");
  project.git("reset", "-q", "HEAD~1");
  await agent.undo(PENDING);
  expect(project.read("a.txt")).toBe(TEXT);
});

test("undo still asks about the user's line after the agent has changed or moved it", async () => {
  const { project, agent, byHand } = await start();
  await agent.turn(write("b.txt", "b\n"), write("c.txt", "c\n"));
  byHand("b\n", "b\nmine\n", "b.txt");
  byHand("c\n", "c\nmine too\n", "c.txt");
  await agent.turn(edit("b.txt", "mine", "  mine"), call("move_file", { from: "c.txt", to: "d.txt" }));
  expect((await agent.undo(PENDING)).left.map(({ path }) => path)).toEqual(["b.txt", "d.txt"]);
  await agent.undo({ ...PENDING, confirm: async () => true });
  expect(project.git("status", "--short")).toBe("");
});

test("a turn's state is right for a move in two steps, and for a change that the agent took back", async () => {
  const { agent, states } = await start({ "b.txt": numbered(9, "other") });
  await agent.turn(write("c.txt", numbered(9, "other")), call("delete_file", { path: "b.txt" }), change(5));
  await agent.turn(change(5, "line 5.", "new 5."));
  expect(await states(1)).toEqual({ "a.txt": "reverted", "b.txt": "pending", "c.txt": "pending" });
  expect(await states(2)).toEqual({ "a.txt": "kept" });
});

test("a file that was moved twice goes back to where it started", async () => {
  const { project, agent } = await start();
  await agent.turn(call("move_file", { from: "a.txt", to: "b.txt" }));
  await agent.turn(call("move_file", { from: "b.txt", to: "c.txt" }));
  expect((await agent.undo(PENDING)).left).toEqual([]);
  expect(project.git("status", "--short")).toBe("");
});

test("a block that the user cuts out is not listed as the agent's deletion", async () => {
  const { agent, shown, byHand } = await start();
  await agent.turn(change(5), change(20));
  byHand("line 4.\nnew 5.\nline 6.\n", "");
  expect(await shown()).toEqual(["-line 20.|+new 20."]);
});

test("a command that throws away the user's uncommitted work is listed", async () => {
  const { agent, shown, byHand } = await start();
  byHand("line 9.", "mine 9.");
  await agent.turn(sh("git checkout a.txt"));
  expect(await shown()).toEqual(["-mine 9.|+line 9."]);
});

test("a moved file is one change, whose hunks can be kept before the move is undone", async () => {
  const { project, agent, hunks, shown, byHand, keep } = await start();
  await agent.turn(change(5), call("move_file", { from: "a.txt", to: "b.txt" }));
  await agent.turn(edit("b.txt", "line 20.", "new 20."));
  byHand("line 12.", "mine 12.", "b.txt");
  expect(await agent.files(PENDING)).toMatchObject([{ movedTo: "b.txt" }, { path: "b.txt", movedFrom: "a.txt" }]);
  await keep({ path: "b.txt", hunk: (await hunks("b.txt"))[1].id });
  expect(await shown("b.txt")).toEqual(["-line 5.|+new 5."]);
  await agent.undo(PENDING);
  expect([project.read("a.txt"), project.has("b.txt")]).toEqual([withLines({ 12: "mine 12.", 20: "new 20." }), false]);
  expect(await agent.files(PENDING)).toEqual([]);
});

test("a thread from another folder has nothing pending in this one", async () => {
  const [there, here] = [await start(), await start({ "a.txt": withLines({ 5: "other 5." }) })];
  await there.agent.turn(change(5));
  expect(await here.agent.changes.files(there.agent.session.thread, PENDING)).toEqual([]);
});

test("changes can be kept while the agent is working", async () => {
  const { project, agent, shown, keep } = await start();
  const pause = pausingCommand(project, "", "");
  agent.model.add(change(5), pause.step, change(20), say("Done."));
  const outcome = agent.session.send({ kind: "prompt", text: "Work" });
  await pause.reached();
  await keep();
  pause.go();
  expect(await outcome).toEqual({ status: "done" });
  expect(await shown()).toEqual(["-line 20.|+new 20."]);
});

test("redo of one turn leaves the others that were undone with it", async () => {
  const { project, agent, shown } = await start();
  await agent.turn(change(5));
  await agent.turn(change(20), write("b.txt", "b\n"));
  await agent.turn(change(20, "newer 20.", "new 20."));
  await agent.undo({ turn: 1, onward: true });
  expect((await agent.redo({ turn: 1 })).subject).toBe("turn 1");
  expect([project.read("a.txt"), project.has("b.txt")]).toEqual([withLines({ 5: "new 5." }), false]);
  expect(await shown()).toEqual(["-line 5.|+new 5."]);
  expect((await agent.redo({ turn: 3 })).left).toEqual([{ path: "a.txt", reason: expect.stringContaining("turn 2") }]);
  await agent.redo();
  expect([project.read("a.txt"), project.has("b.txt")]).toEqual([withLines({ 5: "new 5.", 20: "newer 20." }), true]);
  expect(await shown()).toEqual(["-line 5.|+new 5.", "-line 20.|+newer 20."]);
});

test.for([1, 2, "all"])("a file that two turns changed is committed from turn %s", async (turn) => {
  const { project, agent } = await start();
  await agent.turn(change(5));
  await agent.turn(change(6));
  await agent.changes.commit(agent.session.thread, "Both", { turn });
  expect(project.git("show", "HEAD:a.txt")).toBe(withLines({ 5: "new 5.", 6: "new 6." }));
  expect(await agent.files(PENDING)).toEqual([]);
});

test("undo unstages what stage staged, and says what someone else staged; commit then works", async () => {
  const { project, agent } = await start();
  await agent.turn(change(5), write("b.txt", "b\n"), write("c.txt", "c\n"));
  await agent.changes.stage(agent.session.thread, { path: "b.txt" });
  expect(await agent.undo({ path: "b.txt" })).toMatchObject({ unstaged: ["b.txt"] });
  expect(project.git("diff", "--cached", "--name-only")).toBe("");

  project.git("add", "a.txt");
  expect(await agent.undo({ ...PENDING, path: "a.txt" })).toMatchObject({ stillStaged: ["a.txt"] });
  expect(project.git("diff", "--cached", "--name-only")).toBe("a.txt\n");
  await agent.changes.commit(agent.session.thread, "The rest");
  expect([project.git("show", "--name-only", "--format="), project.git("status", "--short")]).toEqual(["c.txt\n", ""]);
});

test("a hunk that an earlier release kept in the editor's own storage moves to the log", async () => {
  const { moveKeepsToLog } = await import("../../../../plugins/vscode/vscode-review/stored-keeps.ts");
  const { agent, shown } = await start();
  await agent.turn(change(5), change(20));
  const { id } = agent.session.thread;
  const [{ hunks }] = await agent.files({ turn: 1 });
  let keys = [`${id} 1 a.txt ${hunks[1].id}`, `${id} 1 gone file.txt 123456`, "other 1 a.txt 123456"];
  await moveKeepsToLog({ get: () => keys, update: async (_, value) => (keys = value) }, agent.session, agent.changes);
  expect([await shown(), keys]).toEqual([["-line 5.|+new 5."], ["other 1 a.txt 123456"]]);
});

/** Code has many equal lines, which a diff can pair in several ways. */
const line = fc.constantFrom("}\n", "\n", "a\n", "b\n");
const splice = fc.record({ at: fc.nat(12), count: fc.nat(3), lines: fc.array(line, { maxLength: 3 }) });
const spliced = (lines, splices) =>
  splices.reduce((all, each) => all.toSpliced(each.at, each.count, ...each.lines), lines);

test("taking a change back or committing it leaves nothing to review, and a distant edit changes nothing", () => {
  const middle = numbered(20).match(/.*\n/g);
  const text = fc.array(line, { maxLength: 15 });
  const splices = fc.array(splice, { maxLength: 3 });
  fc.assert(
    fc.property(text, splices, text, splices, (top, agents, bottom, users) => {
      const [changedTop, changedBottom] = [spliced(top, agents), spliced(bottom, users)];
      const [reviewed, current] = [top, changedTop].map((part) => [...part, ...middle, ...bottom]);
      const edited = [...changedTop, ...middle, ...changedBottom];
      const expected = [...top, ...middle, ...changedBottom];
      expect(afterEdit(reviewed, current, edited)).toEqual({ reviewed: expected, absorbed: [] });
      expect(afterEdit(reviewed, current, reviewed).reviewed).toEqual(reviewed);
      expect(afterCommit(reviewed, current, current, reviewed)).toEqual(current);
      expect(afterCommit(reviewed, current, reviewed, reviewed)).toEqual(reviewed);
    }),
    runs(18, 500),
  );
});

test("whatever is kept, undone and redone by hunk, undoing the rest leaves exactly the kept and the user's lines", async () => {
  const step = fc.record({ verb: fc.constantFrom("agent", "user", "keep", "undo", "undo and redo"), at: fc.nat(6) });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 10 }), async (steps) => {
      const { project, agent, hunks, byHand, keep } = await start();
      const reviewed = TEXT.split("\n");
      for (const [index, { verb, at }] of [{ verb: "agent", at: 0 }, ...steps].entries()) {
        const place = at * 4 + (verb === "user" ? 2 : 1);
        const [present, hunk] = [project.read("a.txt").split("\n"), (await hunks()).at(at % 2 ? 0 : -1)];
        if (verb === "agent") await agent.turn(edit("a.txt", present[place], `agent ${index}.`));
        else if (verb === "user") byHand(present[place], (reviewed[place] = `user ${index}.`));
        else if (hunk && verb === "keep") {
          await keep({ path: "a.txt", hunk: hunk.id });
          reviewed[hunk.newStart] = present[hunk.newStart];
        } else if (hunk) {
          await agent.undo({ ...PENDING, path: "a.txt", hunk: hunk.id });
          if (verb !== "undo") await agent.redo();
        }
      }
      if ((await hunks()).length) await agent.undo(PENDING);
      expect(project.read("a.txt")).toBe(reviewed.join("\n"));
    }),
    runs(18, 8),
  );
});
