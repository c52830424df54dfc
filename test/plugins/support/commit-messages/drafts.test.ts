import fs from "node:fs";
import { expect, test } from "vitest";
import { call, DRAFTED, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { withTasks } from "../../automation/scheduler/support.ts";
import { edit, numbered, sh, write } from "../../safety/checkpoints/agent.ts";

const lastMessage = (project, ref = "HEAD") => project.git("log", "-1", "--format=%B", ref).trim();

async function edited(draft, steps = [edit("a.txt", "old", "new")]) {
  const project = tempProject(
    {
      "a.txt": "hunter2-hunter2-hunter2\nold\n",
      "long.txt": numbered(50),
      "mine.txt": "",
      ".env": "API_TOKEN=hunter2-hunter2-hunter2\n",
      ".gitmessage": "type(scope): subject\n",
      "AGENTS.md":
        "# Style\r\n\r\nUse tabs.\r\n\r\n## Commits\r\n\r\nName the area first.\r\n\r\n## Tests\r\n\r\nRun vitest.\r\n",
    },
    { git: true },
  );
  project.git("commit", "-q", "--allow-empty", "-m", "fix(core): earlier\n\nBecause of reasons.");
  project.write({ "mine.txt": "unrelated work\n" });
  const model = await scriptedModel(steps, { draft });
  await project.run(["-y", "Renew the word"], { model });
  return { project, model };
}

test("the draft is made from the commit's diff, the request and the repository's style, and is counted", async () => {
  const { project, model } = await edited(say("```text\nfix(a): renew the word\nIt was old.\n```"));
  await project.run(["commit"], { model });
  expect(lastMessage(project)).toBe("fix(a): renew the word\n\nIt was old.");
  expect(model.drafts).toHaveLength(1);
  const sent = model.drafts[0].messages.at(-1).content;
  for (const part of ["Because of reasons.", "Name the area first.", "type(scope)", "Renew the word", "-old\n+new"])
    expect(sent).toContain(part);
  expect(sent).not.toMatch(/hunter2|unrelated work|Use tabs|vitest/);
  const { total } = JSON.parse((await project.run(["cost", "--json"])).stdout);
  expect(total.requests).toBe(model.requests.length + 1);
});

test("a given message, and a commit that is refused, make no request", async () => {
  const { project, model } = await edited(undefined);
  await project.run(["commit", "--message", "Mine"], { model });
  expect((await project.run(["commit"], { model })).stderr).toContain("no uncommitted changes");
  expect([lastMessage(project), model.drafts]).toEqual(["Mine", []]);
});

test.each([
  ["fails", ({ json }) => json(400, { error: { message: "No." } })],
  ["is cut off", { text: "fix(a): re", finish: "length" }],
])("if the model %s, the message describes the files", async (_how, draft) => {
  const { project, model } = await edited(draft, [sh("mv long.txt moved.txt"), write("z.txt", "z")]);
  await project.run(["commit"], { model });
  expect(lastMessage(project)).toBe("Move long.txt to moved.txt and add z.txt");
});

test("the user can change the draft or cancel it, which stages nothing", async () => {
  const stop = new AbortController();
  const { project, model } = await edited(() => (model.drafts.length > 1 ? say("Subject\n\nBody.") : stop.abort()));
  const { workspace } = await project.open({ model });
  const session = async () => (await workspace.get("sessions")).latest();
  const quiet = { interactive: true, inform() {}, progress() {} };
  const dialogs = { ...quiet, pick: async () => "subject", input: async (_question, { initial }) => `My ${initial}` };
  const commit = async (signal) =>
    (await workspace.get("commands")).runSlash("/commit", { workspace, session, dialogs, signal });
  expect((await commit(stop.signal)).text).toBe("Nothing was committed.");
  expect(project.git("diff", "--cached")).toBe("");
  await commit(new AbortController().signal);
  expect(lastMessage(project)).toBe("My Subject\n\nBody.");
});

test.runIf(hasTerminal)("the REPL shows the whole draft, and Enter accepts it", async () => {
  const { project, model } = await edited(say("Renew the word\n\nIt was old."));
  const terminal = openTerminal(project, [], { model });
  await terminal.sees(/\/help/);
  terminal.enter("/commit");
  await terminal.sees(/It was old\.[^]*Commit with this message/);
  terminal.press("Enter");
  await terminal.sees("Committed");
  expect(lastMessage(project)).toBe("Renew the word\n\nIt was old.");
});

test("a task's commit is drafted, says if it is unfinished, and shows a move", async () => {
  const limited = { maxSteps: 2, approval: "auto-edits" };
  const { project, json, tasks } = await withTasks({ lint: limited }, { "long.txt": numbered(50) });
  const moves = [write("moved.txt", numbered(51)), call("delete_file", { path: "long.txt" })];
  const model = await scriptedModel(moves);
  const run = await json(["run", "lint"], model);
  expect(lastMessage(project, run.branch)).toBe(`${DRAFTED} (unfinished)\n\nTask-Run: ${run.id}`);
  expect(model.drafts[0].messages.at(-1).content).toContain("rename from long.txt");
  expect((await tasks(["show", run.id], model)).stdout).toContain("long.txt → moved.txt +1 -0");
  await tasks(["continue", run.id], model);
  expect(project.git("log", "--format=%s", run.branch)).toBe(`${DRAFTED}\nStart\n`);
});

test("an edited message is offered again after a hook has rejected the commit", async () => {
  const { project, model } = await edited(say("Subject"));
  const hook = project.path(".git/hooks/pre-commit");
  project.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  fs.chmodSync(hook, 0o755);
  const { workspace } = await project.open({ model });
  const session = async () => (await workspace.get("sessions")).latest();
  const dialogs = { interactive: true, inform() {}, progress() {}, input: async (_ask, { initial }) => `${initial}!` };
  const input = { workspace, session, dialogs, signal: new AbortController().signal };
  const commands = await workspace.get("commands");
  await expect(commands.runSlash("/commit", input)).rejects.toThrow(/git commit failed/);
  fs.rmSync(hook);
  await commands.runSlash("/commit", input);
  expect([lastMessage(project), model.drafts.length]).toEqual(["Subject!!", 1]);
});
