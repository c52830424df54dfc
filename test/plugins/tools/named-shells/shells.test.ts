import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { isRunning } from "../../../support/processes.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

async function shellIn(project, options?) {
  const use = await toolCaller(project, options);
  await use("shell_start", { name: "a", timeout: 0 });
  return {
    use,
    send: async (command, more = {}) => (await use("shell_send", { name: "a", command, timeout: 60, ...more })).text,
  };
}

test("a shell keeps its folder and variables across calls and threads, and survives bad syntax", async () => {
  const project = tempProject({ "sub/a.txt": "alpha" });
  const { use, send } = await shellIn(project);
  await send("cd sub\nWORD='a\\nb é'");
  expect(await send("echo 'open")).toMatch(/Exit code [12]/);
  use.model.add(
    call("shell_send", { name: "a", command: 'printf %s "$WORD" "$OPENAI_API_KEY"; cat a.txt', timeout: 60 }),
  );
  await use.sessions.create({ overrides: { approvalMode: "open" } }).send({ kind: "prompt", text: "Go" });
  expect(use.model.lastToolResult()).toBe(`a\\nb éalpha\n[Exit code 0; ready in ${project.path("sub")}]`);
  expect((await use("shell_start", { name: "a" })).text).toContain("already open");
  expect(await send("exit")).toContain("has exited");
});

test("a running program is typed to, waited for and read; a line that it never read is not run", async () => {
  const project = tempProject();
  const { use, send } = await shellIn(project);
  expect(
    await send('echo Name?; read name; echo "Hi $name"; until [ -e go ]; do sleep 0.1; done; echo end', {
      until: "Name",
    }),
  ).toContain("Still running");
  expect(await send("Ada", { until: "Hi" })).toMatch(/^Hi Ada\n/);
  await send("touch typed", { timeout: 0 });
  expect(await use("shell_wait", { name: "a", pattern: "end", timeout: 0.1 })).toMatchObject({ status: "failed" });
  project.write({ go: "" });
  expect((await use("shell_wait", { name: "a" })).text).toMatch(/^end\n\[Exit code 0/);
  await send("true");
  expect((await use("shell_read", { name: "a" })).text).toMatch(/^\[Exit/);
  expect(project.has("typed")).toBe(false);
});

test("a flood is bounded, and a pattern that backtracks without end is stopped", async () => {
  const { send } = await shellIn(tempProject());
  expect(await send("yes | head -c 50000000; echo last")).toMatch(
    /^\[49\d{6} earlier characters were dropped\].*last\n\[Exit/s,
  );
  expect(await send(`echo ${"a".repeat(60)}!`, { until: "^(a+)+$" })).toContain("timed out");
});

test("policy judges a command in the folder that the shell has moved to", async () => {
  const project = tempProject();
  const { use, send } = await shellIn(project, { overrides: { commandDenylist: ["terraform apply"] } });
  expect(await send("terraform apply")).toContain("denied");
  await send("cd ..");
  await send("ls");
  expect(use.events("tool-start").at(-1).effects).toMatchObject([{ cwd: project.path("..") }]);
});

test.each(["stop", "end", "kill"])("what a shell started is gone after a %s", async (ending) => {
  const project = tempProject();
  let afterStop;
  const pid = () => Number(/^\d+/.exec(model.toolResults()[0])[0]);
  const model = await scriptedModel([
    call("shell_start", { name: "a", command: "sleep 600 & echo $!; wait", until: "\\d\\n" }),
    () =>
      ending === "kill"
        ? void run.child.kill("SIGKILL")
        : ending === "stop"
          ? call("shell_stop", { name: "a" })
          : say("Done."),
    () => ((afterStop = isRunning(pid())), say("Done.")),
  ]);
  const run = project.start(["-y", "Go"], { model });
  await run.done;
  expect(afterStop).toBe(ending === "stop" ? false : undefined);
  await expect.poll(() => isRunning(pid()), { timeout: 30_000 }).toBe(false);
});

test("tracing, a stray continue and a redirected output leave the shell ready", async () => {
  const { send } = await shellIn(tempProject());
  expect(await send("set -x; echo traced")).not.toMatch(/printf|__line|sleepycode[\da-f]{12}/);
  for (const command of ["set +x; continue", "exec >log.txt"]) expect(await send(command)).toContain("Exit code 0");
});
