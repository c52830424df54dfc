import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { openSession } from "../../../support/plugins.ts";
import { isRunning } from "../../../support/processes.ts";
import { tempProject } from "../../../support/project.ts";

const run = (command, more = {}) => call("run_command", { command, ...more });
const WAIT = { timeout: 20_000 };

async function resultsOf(steps, project = tempProject(), options = {}) {
  const model = await scriptedModel(steps);
  const { status, stderr } = await project.run(["-y", "Go on"], { model, ...options });
  expect(status, stderr).toBe(0);
  return model.toolResults();
}

/** The processes whose ids a test's command wrote down. Any that survive end with the test. */
function pidsIn(project) {
  const pids = project.read("pids").trim().split("\n").map(Number);
  onTestFinished(() => pids.filter(isRunning).forEach((pid) => process.kill(pid, "SIGKILL")));
  return pids;
}

test("output and errors come in order, with the exit code, free of colours", async () => {
  const project = tempProject({ "sub/file": "" });
  const steps = [
    run("echo one; echo two >&2; echo three; exit 3"),
    run("true"),
    run(String.raw`printf '\033[31mred\033[0m é\r\n\0\x99'`),
    run("ls", { cwd: "sub" }),
    run("echo named > /dev/stderr"),
    run("echo a # a comment\necho b"),
    run("echo 'unclosed"),
  ];
  expect(await resultsOf(steps, project)).toEqual([
    "one\ntwo\nthree\n[Exit code 3]",
    "[No output; exit code 0]",
    "red é\n\uFFFD",
    "file",
    "named",
    "a\nb",
    expect.stringMatching(/unexpected EOF.*Exit code 2/s),
  ]);
  expect(project.events("tool-result").slice(0, 2)).toMatchObject([
    { status: "failed", details: { exitCode: 3 } },
    { status: "done" },
  ]);
});

test("bad input is refused with the next step", async () => {
  const steps = [
    run(" "),
    run("ls", { cwd: "missing" }),
    run("ls", { cwd: ".." }),
    run(`echo ${"x".repeat(3_000_000)}`),
  ];
  const model = await scriptedModel(steps, { contextWindow: 100_000_000 });
  const project = tempProject();
  await project.run(["-y", "Go on"], { model });
  expect(project.events("tool-result").map(({ text }) => text)).toEqual(
    [/is empty/, /not a folder/, /outside the workspace/, /too long/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("there is no input, pager or editor to wait for", async () => {
  const project = tempProject({}, { git: true });
  for (const key of ["core.pager", "core.editor"]) project.git("config", key, "touch marker; sleep 600 #");
  const steps = [
    run("cat; read line || echo closed"),
    run("git -p log --format=%s"),
    run("git commit -q --amend --allow-empty"),
  ];
  const results = await resultsOf(steps, project, {
    input: "meant for SleepyCode\n",
    env: { GIT_PAGER: "sleep 600 #" },
  });
  expect(results).toEqual(["closed", "Start", "[No output; exit code 0]"]);
  expect(project.has("marker")).toBe(false);
});

test("long output gives its head and tail, and the whole in a file that the model can read", async () => {
  const readRest = ({ body }) =>
    call("search_text", { pattern: "^25000$", path: /in (\S+) \]/.exec(body.messages.at(-1).content)[1] });
  const [shown, found] = await resultsOf([run("seq 50000"), readRest]);
  expect(shown).toMatch(/^1\n2\n.*\d\n\[\d+ bytes omitted.*\]\n\d+\n.*\n50000$/s);
  expect(shown.length).toBeLessThan(15_000);
  expect(found).toContain("25000");
});

test("memory and the saved file stay bounded under 500 MB of output", async () => {
  const project = tempProject();
  const model = await scriptedModel([run("yes | head -c 500000000")]);
  const before = process.resourceUsage().maxRSS;
  const { prompt, events } = await openSession(project, { model, flags: { approvalMode: "open" } });
  await prompt();
  expect(process.resourceUsage().maxRSS - before).toBeLessThan(300 * 1024);
  expect(model.lastToolResult()).toMatch(/^y\n.*\[4999\d{5} bytes omitted.*\ny$/s);
  expect(fs.statSync(events("tool-result")[0].details.outputFile).size).toBe(10 * 1024 * 1024);
});

test("the model is told its shell, and the default time limit applies", async () => {
  const model = await scriptedModel([run("echo early; sleep 600")]);
  await tempProject().run(["-y", "--set", "toolTimeoutSeconds=2", "Go on"], { model });
  expect(JSON.stringify(model.requests[0].messages[0])).toMatch(/run_command uses (bash|Git Bash)/);
  expect(model.lastToolResult()).toMatch(/^early\n.*Timed out/s);
});

// Git Bash's process ids are not those of Windows.
describe.runIf(process.platform !== "win32")("processes", () => {
  const child = (prefix = "") => `${prefix}sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 600'`;
  const daemon = process.platform === "linux" ? "setsid " : "";
  const TREE = `${child()} & (${child(daemon)} &); ${child()} | cat`;
  const started = (project, count) =>
    expect.poll(() => project.has("pids") && project.read("pids").split("\n").length, WAIT).toBe(count + 1);

  test("the time limit stops a pipeline, and keeps its output so far", async () => {
    const project = tempProject();
    const [result] = await resultsOf(
      [run("(sh -c 'echo $PPID >> pids'; while true; do echo x; sleep 1; done) | cat", { timeout: 2 })],
      project,
    );
    expect(result).toMatch(/^x\n.*Timed out/s);
    await expect.poll(() => pidsIn(project).filter(isRunning), WAIT).toEqual([]);
  });

  test("cancel stops the whole tree, with children that ignore the signal or left the session", async () => {
    const project = tempProject();
    const { child: cli, done } = project.start(["-y", "Go on"], { model: await scriptedModel([run(TREE)]) });
    await started(project, 3);
    const pids = pidsIn(project);
    cli.kill("SIGINT");
    expect((await done).status).toBe(130);
    await expect.poll(() => pids.filter(isRunning), WAIT).toEqual([]);
    expect(project.events("tool-result")).toMatchObject([{ status: "cancelled" }]);
  });

  test("a command does not outlive a killed agent", async () => {
    const project = tempProject();
    const { child: cli } = project.start(["-y", "Go on"], { model: await scriptedModel([run(TREE)]) });
    await started(project, 3);
    const pids = pidsIn(project);
    cli.kill("SIGKILL");
    await expect.poll(() => pids.filter(isRunning), WAIT).toEqual([]);
  });

  // Only Linux can find a command whose id is not known yet.
  test.runIf(process.platform === "linux")("nor one that is killed as the command starts", async () => {
    const project = tempProject();
    const model = await scriptedModel([run("echo $$ > pids; kill -KILL $PPID; exec sleep 600")]);
    expect((await project.run(["-y", "Go on"], { model })).status).toBe(null);
    const pids = pidsIn(project);
    await expect.poll(() => pids.filter(isRunning), WAIT).toEqual([]);
  });

  test("a child left in the background does not hang the call, and lives on", async () => {
    const project = tempProject();
    const results = await resultsOf(
      [run("sleep 600 & echo $! > pids; echo started"), run("kill -0 $(cat pids) && echo alive")],
      project,
    );
    pidsIn(project);
    expect(results).toEqual(["started", "alive"]);
  });

  test("a command that is stopped by a signal says so", async () => {
    expect(await resultsOf([run("kill -KILL $$")])).toEqual(["[Stopped by SIGKILL]"]);
  });
});
