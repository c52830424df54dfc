// One plugin returns actions in every way that it can, and each client shows them in its own form.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { chatLine, commandText } from "../../../../kernel/util/actions.ts";
import { connectClient } from "../../../support/acp.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { plugin } from "../../../support/plugins.ts";
import { CLI, tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";

const MANIFEST = `id: advice
apiVersion: 1
main: index.mjs
contributes:
  commands:
    - { name: advise, description: Returns actions. }
    - { name: fail, description: Throws an error with an action. }
    - { name: where, description: Prints its thread., surfaces: [slash], arguments: [{ name: words, rest: true }] }
  tools:
    - { name: broken, description: Fails., input: { type: object } }
  runHooks:
    - { name: advice }
`;
const CODE = `const action = (label, ...command) => ({ label, command });

export function activate(context) {
  const fail = async () => (await context.scope.get("skills")).get("no-such-thing");
  context.bind("commands", "advise", async () => ({
    text: "Done.",
    actions: [
      action("Sign in", "login"),
      action("Locate", "where", "two words"),
      action("Help", "help", "mcp", "add"),
      action("Slash help", "help", "mcp", "prompt"),
      action("Tick", "tasks", "tick"),
    ],
  }));
  context.bind("commands", "fail", fail);
  context.bind("commands", "where", async ({ args, session }) => ({ text: args[0] + " in " + (await session()).thread.id }));
  context.bind("tools", "broken", { prepare: fail });
  context.bind("runHooks", "advice", {
    onStart: ({ log }) => void log.append({ type: "notice", level: "info", text: "Note.", actions: [action("List", "mcp", "list")] }),
  });
}
`;
const withPlugin = (files = {}) =>
  tempProject(files, { home: { "plugins/advice/plugin.yaml": MANIFEST, "plugins/advice/index.mjs": CODE } });
const failingCall = () => scriptedModel([call("broken", {}), say("Gave up.")]);

test("a run, its printed thread and its export keep the actions of notices and failed calls", async () => {
  const project = withPlugin();
  const { stderr } = await project.run(["Go"], { model: await failingCall() });
  expect(stderr).toMatch(/^List: sleepycode mcp list$[^]*^ {2}List the skills: sleepycode skills list$/m);
  for (const subcommand of ["show", "export"])
    expect((await project.run(["threads", subcommand])).stdout).toMatch(
      /Note\.\s+(- )?List: \/mcp list[^]*List the skills: \/skills list/,
    );
  const { error } = JSON.parse((await project.run(["fail", "--json"])).stdout);
  expect(error.actions).toEqual([{ label: "List the skills", command: ["skills", "list"] }]);
});

test.skipIf(process.platform === "win32")(
  "the lines printed in a shell work there, also from another folder",
  async () => {
    const project = withPlugin();
    await project.run(["Hello"], { model: await scriptedModel() });
    const { stdout } = await project.run(["advise", "--dir", project.root]);
    const run = (label) => {
      const words = new RegExp(`^${label}: sleepycode (.*)`, "m").exec(stdout)[1];
      const options = { cwd: project.userFolder, env: project.env(), encoding: "utf8" };
      return spawnSync("sh", ["-c", `"$0" "$1" ${words}`, process.execPath, CLI], options).stdout;
    };
    const [{ id }] = JSON.parse((await project.run(["threads", "list", "--json"])).stdout).items;
    expect(run("Locate")).toBe(`two words in ${id}\n`);
    expect(run("Help")).toMatch(/^Usage: sleepycode mcp add[^]*--header/);
    expect(run("Slash help")).toMatch(/^\/mcp prompt <server>/);
  },
);

test("a paused run says once how to continue its own thread", async () => {
  const model = await scriptedModel([call("list_directory", {})]);
  const { status, stderr } = await tempProject().run(["Go", "--set", "maxSteps=1"], { model });
  expect(status).toBe(3);
  expect(stderr.match(/: sleepycode --(thread|continue).*/g)).toEqual([expect.stringMatching(/--thread [\w-]+$/)]);
});

test("every command that lists a problem offers its action once", async () => {
  const project = tempProject({
    ".sleepycode/tasks/a.yaml": "prompt: Go\nevery: 1h\n",
    ".sleepycode/hooks/a.yaml": "on: prompt\nrun: echo\n",
    ".mcp.json": '{ "mcpServers": { "a": { "command": "true" } } }',
  });
  for (const command of [
    "plugins list",
    "plugins validate",
    "doctor",
    "hooks list",
    "mcp list",
    "tasks list",
    "tasks inbox",
  ])
    expect((await project.run(command.split(" "))).stdout.match(/: sleepycode trust$/gm), command).toHaveLength(1);
});

test.runIf(hasTerminal)("the REPL shows actions as slash commands, which run", async () => {
  const terminal = openTerminal(withPlugin(), [], { model: await failingCall() });
  await terminal.sees(/scripted · build .* \/help/);
  terminal.enter("/advise");
  await terminal.sees(
    /Sign in: \/login\nLocate: \/where "two words"\nHelp: \/help mcp add\n.*\nTick: sleepycode tasks tick/,
  );
  terminal.enter("/help mcp add");
  await terminal.sees(/\/mcp add \[name\][^]*--header NAME=VALUE/);
  terminal.enter("Go");
  await terminal.sees(/List: \/mcp list[^]*List the skills: \/skills list[^]*Gave up/);
});

test("an ACP client gets actions as slash commands, and signs in from a terminal", async () => {
  const client = await connectClient(withPlugin(), { model: await failingCall() });
  const session = await client.start();
  await session.prompt("/advise");
  expect(client.text()).toContain('Sign in (in a terminal): sleepycode login\nLocate: /where "two words"\n');
  expect(client.text()).toContain("Tick (in a terminal): sleepycode tasks tick");
  await session.prompt("/help tasks tick");
  expect(client.text()).toContain("tasks tick (terminal only)");
  await expect(session.prompt("/fail")).rejects.toMatchObject({
    message: 'There is no skill "no-such-thing".\nList the skills: /skills list',
    data: { actions: [{ command: ["skills", "list"] }] },
  });
  await session.prompt("Go");
  expect(client.text()).toContain("> List: /mcp list");
  expect(client.of("tool_call_update").at(-1).content.at(-1).content.text).toBe("List the skills: /skills list");
});

test("a plain error from a user's plugin can carry actions, and a malformed one is ignored", async () => {
  const body = `context.bind("commands", "boom", async () => {
    throw Object.assign(new Error("It broke."), { actions: [{ label: "Bad", command: "x" }, null, { label: "Check", command: ["doctor"] }] });
  });`;
  const home = plugin("boom", { contributes: { commands: [{ name: "boom", description: "Fails." }] } }, body);
  expect(await tempProject({}, { home }).run(["boom"])).toMatchObject({
    status: 1,
    stderr: "It broke.\nCheck: sleepycode doctor\n",
  });
});

test("an action with one of the terminal's own flags is not offered as a slash command", async () => {
  const { workspace } = await tempProject().open();
  const lineOf = (...command) => chatLine({ label: "Undo", command }, workspace);
  expect(lineOf("undo", "--turn=2")).toBe("/undo --turn=2");
  expect(lineOf("undo", "--thread", "t")).toBe("sleepycode undo --thread t");
});

test("a printed command that acts on a thread names that thread, and a thread of another folder says how to open it", async () => {
  const project = tempProject({ "sub/a.txt": "" });
  const model = await scriptedModel([call("run_command", { command: "touch x" })]);
  const { stderr } = await project.run(["Go"], { model });
  const [{ id }] = JSON.parse((await project.run(["threads", "list", "--json"])).stdout).items;
  expect(stderr).toContain(`Approve: sleepycode approve --thread ${id}\n`);
  expect((await project.run(["--dir", "sub", "--thread", id, "Go"], { model })).stderr).toContain(
    `Open it there: sleepycode ${commandText(["--dir", project.root, "--thread", id])}\n`,
  );
});

test("a terminal-only subcommand typed as a slash command says how to run it", async () => {
  expect((await tempProject().run(["/plugins test words"])).stderr).toBe(
    '"plugins test" does not run in a chat.\nRun it: sleepycode plugins test words\n',
  );
});
