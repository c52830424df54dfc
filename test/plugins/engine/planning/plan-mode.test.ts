import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";

const write = call("write_file", { path: "x", content: "1" });
const agentsOf = (project) => project.events("run-start").map(({ agent }) => agent);

test("plan mode holds through a revision and a restart, and ends when the plan is approved", async () => {
  const project = tempProject();
  const model = await scriptedModel([say("Plan one."), write, say("Plan two."), write]);
  const { stderr } = await project.run(["-y", "/plan add x"], { model });
  for (const word of ["approve", "revise", "edit"]) expect(stderr).toMatch(new RegExp(`--thread \\S+ "/plan ${word}"`));
  await project.run(["-y", "--continue", "Change the plan"], { model });
  expect([project.has("x"), JSON.stringify(model.requests[0]).includes("run_command uses")]).toEqual([false, false]);
  expect((await project.run(["-y", "--continue", "/plan approve"], { model })).status).toBe(0);
  await project.run(["-y", "--continue", "Thanks"], { model });
  expect([project.read("x"), agentsOf(project)]).toEqual(["1", ["plan", "plan", "build", "build"]]);
  expect(await project.run(["--continue", "/plan approve"], { model })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("No plan is waiting"),
  });
});

test("the plan that the user edited is the one that is carried out", async () => {
  const project = tempProject();
  const model = await scriptedModel([say("1. Add x.")]);
  await project.run(["/plan edit the parser"], { model });
  expect(project.events("user")[0].text).toBe("edit the parser");
  const { stdout } = await project.run(["--continue", "/plan edit"], { model });
  writeFileSync(/^Edit (.+), then/.exec(stdout)[1], "\uFEFF1. Add y.\r\n2. Test it.\r\n");
  await project.run(["--continue", "/plan approve"], { model });
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(
    /Carry out.*replaces yours:\n\n1\. Add y\.\n2\. Test it\.$/s,
  );
});

test.each([
  ["off", "docs", "docs"],
  ["approve", "docs", "docs"],
  ["off", "review", "review"],
  ["approve", "review", "build"],
])("/plan %s after the %s agent goes to %s", async (word, before, after) => {
  const docs = { name: "docs", description: "Writes docs", extends: "build", editPaths: ["docs/**"] };
  const project = tempProject({}, { home: { "agents/docs.yaml": JSON.stringify(docs) } });
  const model = await scriptedModel();
  await project.run(["--agent", before, "Hello"], { model });
  for (const line of ["/plan", "Add x", `/plan ${word}`, "Go"]) await project.run(["--continue", line], { model });
  expect([agentsOf(project)[1], agentsOf(project).at(-1)]).toEqual(["plan", after]);
});

test.runIf(hasTerminal)("in the terminal, one key answers a plan, and a message revises it", async () => {
  const project = tempProject();
  const model = await scriptedModel([say("Plan one."), say("Plan two."), say("Built.")]);
  const terminal = openTerminal(project, [], { model, env: { EDITOR: "perl -pi -e s/two/three/" } });
  await terminal.sees("/help");
  terminal.enter("/plan Add x");
  await terminal.sees(/Plan one\.[^]*\[a\] approve the plan {2}\[r\] revise it {2}\[e\] edit it[^]*plan mode/);
  terminal.enter("also add y");
  await terminal.sees(/Plan two\.[^]*\[a\] approve/);
  terminal.enter("e");
  await terminal.sees("[y/N]");
  terminal.enter("y");
  await terminal.sees(/Built\.[^]*build · approval/);
  expect(project.events("user").map(({ text }) => text)).toEqual([
    "Add x",
    "also add y",
    expect.stringMatching(/Plan three\.$/),
  ]);
  expect(agentsOf(project)).toEqual(["plan", "plan", "build"]);
});

test("a plan still waits after a turn that fails, and a command's own agent cannot edit meanwhile", async () => {
  const project = tempProject();
  const refuse = ({ json }) => json(400, { error: { message: "No." } });
  const model = await scriptedModel([say("Plan one."), refuse, write, say("I may not."), write]);
  await project.run(["/plan add x"], { model });
  expect((await project.run(["--continue", "Change it"], { model })).status).toBe(1);
  await project.run(["-y", "--continue", "/fix it"], { model });
  expect(project.has("x")).toBe(false);
  await project.run(["-y", "--continue", "/plan approve"], { model });
  expect([project.read("x"), agentsOf(project)]).toEqual(["1", ["plan", "plan", "plan", "build"]]);
});

test("an answer about the plan is not the plan, and a plan that is dropped reaches no other agent", async () => {
  const project = tempProject();
  const model = await scriptedModel([say("# Plan\n1. Add x."), say("Because it is faster.")]);
  await project.run(["/plan add x"], { model });
  await project.run(["--continue", "Why?"], { model });
  const [, file] = /^Edit (.+), then/.exec((await project.run(["--continue", "/plan edit"])).stdout);
  expect(readFileSync(file, "utf8")).toBe("# Plan\n1. Add x.\n");
  writeFileSync(file, "1. Add y.");
  await project.run(["--continue", "/plan off"]);
  expect((await project.run(["--continue", "/plan approve"], { model })).status).toBe(2);
  await project.run(["--continue", "Hello"], { model });
  expect(project.events("user").at(-1).text).toBe("Hello");
});
