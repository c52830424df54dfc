import fs from "node:fs";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { openSession } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const run = (command) => call("run_command", { command });
const brief = ({ tool, risk, by, outcome }) => [tool, risk, by, outcome].join(" ");

test("every call is listed with its risk, what decided and its outcome, and can be filtered", async () => {
  const settings = { trustedCommands: ["echo"], commandDenylist: ["make"] };
  const project = tempProject({ "a.txt": "a" }, { home: { "settings.json": settings } });
  const model = await scriptedModel([
    call("read_file", { path: "a.txt" }),
    run("echo a\necho b"),
    run("make"),
    call("no_such_tool"),
    run("exit 1"),
    run("rm a.txt"),
    call("write_file", { path: "b.txt", content: "" }),
  ]);
  for (const args of [["Go on"], ["approve"], ["reject", "Keep it"]]) await project.run(args, { model });
  const audit = async (...args) => JSON.parse((await project.run(["audit", "--json", ...args])).stdout).items;

  const items = await audit();
  expect(items.map(brief)).toEqual([
    "write_file R2  waiting",
    "run_command R4 user rejected",
    "run_command R3 user failed",
    "no_such_tool   failed",
    "run_command R3 rule:commandDenylist denied",
    "run_command R3 rule:trustedCommands done",
    "read_file R0 mode:ask done",
  ]);
  expect(items[1].note).toBe("Keep it");
  expect(items[5]).toMatchObject({ command: "echo a\necho b", agent: "build", durationMs: expect.any(Number) });
  expect(await audit("--risk", "r3", "--by", "rule", "--since", "1h")).toEqual(items.slice(4, 6));
  expect(await audit("--tool", "*_file", "--outcome", "done", "--thread", items[0].thread)).toEqual(items.slice(6));
  expect(await audit("--limit", "2")).toEqual(items.slice(0, 2));
  expect(await audit("--since", "2999-01-01")).toEqual([]);
  expect((await project.run(["audit"])).stdout).toMatch(
    /R3 +rule:trustedCommands +done +\d+ ms +run_command +Run echo a/,
  );
});

test("the service has the calls of subagents and of rewound turns, and names a damaged log", async () => {
  const project = tempProject();
  const list = { calls: [{ id: "same", name: "list_directory", input: { path: "." } }] };
  const model = await scriptedModel(({ body }) => (body.messages.at(-1).role === "tool" ? { text: "Done." } : list));
  const { workspace, sessions, session, prompt } = await openSession(project, { model });
  await prompt();
  await session.withRun(async (parent) => {
    await sessions.create({ parent }).send({ kind: "prompt", text: "Help" });
    parent.log.append({ type: "rewind", to: 0 });
  });
  await sessions.create().send({ kind: "prompt", text: "Other" });
  fs.appendFileSync(session.thread.path, "damaged\n");

  const audit = await workspace.get("audit");
  expect(audit.list().items).toHaveLength(3);
  const { items, problems } = audit.list({ thread: session.thread.id });
  expect(items.map(({ thread }) => thread === session.thread.id)).toEqual([false, true]);
  expect(problems).toMatchObject([{ path: session.thread.path }]);
});

test.for([
  [["--risk", "high"], "Choose from: R0"],
  [["--outcome", "deneid"], 'Did you mean "denied"'],
  [["--since", "yesterday"], "Use a date"],
  [["--limit", "many"], "Use a whole number"],
  [["--thread", "none"], "no thread"],
])("audit %j is refused", async ([args, message]) => {
  expect(await tempProject().run(["audit"].concat(args))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
