import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { call, say, scriptedModel } from "../../support/model-server.ts";
import { usePages } from "../../support/pages.ts";
import { withTasks } from "../automation/scheduler/support.ts";

const open = usePages();
const SLOWLY = { timeout: 60_000 };

test("a task is scheduled, tested, run and merged with the mouse alone", async () => {
  const files = { "package.json": { scripts: { test: "node sum.js" } }, "sum.js": "process.exit(1);\n" };
  const { project, env, branches } = await withTasks({}, files);
  const model = await scriptedModel([
    call("read_file", { path: "sum.js" }),
    call("write_file", { path: "sum.js", content: "process.exit(0);\n" }),
    say("Fixed the exit code.\n\n- It was **wrong** <img src=x>"),
  ]);
  const { page, button, check, asked } = await open(project, "tasks", { model, env });
  await page.getByText("There are no tasks yet").waitFor();
  await check("tasks-empty");
  await button("New task").click();
  await button("Fix failing tests").waitFor();
  await check("tasks-templates");
  await button("Fix failing tests").click();
  await page.getByLabel("Repeat").selectOption("Every week");
  await page.getByLabel("Weekday").selectOption("Sunday");
  await page.getByText(/^Next runs: Sun \S+ 03:00 · Sun \S+ 03:00 · Sun \S+ 03:00$/).waitFor();
  await page.getByText("0 3 * * 0").waitFor();
  await page.getByText("A run stops when it has spent $0.50, taken 100 steps or worked for 30 minutes.").waitFor();
  await check("tasks-new");
  await button("Create task").dblclick();
  await page.getByText("Nothing is running the schedule").waitFor();
  expect(parse(project.read(".sleepycode/tasks/fix-tests.yaml"))).toMatchObject({
    cron: "0 3 * * 0",
    check: "npm test",
  });

  await button("Test now").click();
  await page.getByText(/"npm test" fails.* before the agent has changed anything/).waitFor();
  expect([model.requests, branches()]).toEqual([[], []]);
  await check("tasks-test");

  await button("Run now").click();
  await page.getByText("+process.exit(0);").waitFor();
  await page.getByText("Passed", { exact: true }).waitFor();
  expect([await page.locator("strong").innerText(), await page.locator("img").count()]).toEqual(["wrong", 0]);
  await check("tasks-run");
  await button("Open in the diff editor").click();
  await button("Show the thread").click();
  await expect
    .poll(() => asked("showChanges"), SLOWLY)
    .toMatchObject([[expect.any(String), project.root, [{ path: "sum.js", before: Buffer.from(files["sum.js"]) }]]]);
  await button("Merge").dblclick();
  await page.getByText("Nothing is waiting for you").waitFor();
  expect([project.read("sum.js"), branches()]).toEqual(["process.exit(0);\n", []]);
  expect([asked("closeChanges"), asked("showThread").length]).toEqual([[[asked("showChanges")[0][0]]], 1]);

  await button("Scheduled").click();
  await button("fix-tests").click();
  await button("History").click();
  await page.getByRole("list", { name: "History" }).getByText("Merged").waitFor();
});

test("the inbox shows the whole of a waiting call, and approves, rejects, answers and discards", async () => {
  const { project, env, branches } = await withTasks({ report: { approval: "ask" } });
  const long = `touch ${"very-long-".repeat(20)}end`;
  const model = await scriptedModel([
    call("write_file", { path: "report.txt", content: "All is well.\n" }),
    call("run_command", { command: long }),
    call("run_command", { command: "git tag one" }),
    say("Shall I add a date?"),
    say("I left the date out."),
  ]);
  const { page, button, check, workspace } = await open(project, "tasks/inbox", { model, env });
  await page.getByText("Nothing is waiting for you").waitFor();
  const tasks = await workspace.get("tasks");
  await tasks.run("report");
  await page.getByText("Needs approval").waitFor();
  await check("tasks-inbox");
  await button("report").click();
  await page.getByText("+All is well.").waitFor();
  expect(await button("Merge").count()).toBe(0);
  await button("Approve and continue").dblclick();

  await page.getByText(`$ ${long}`).waitFor();
  await check("tasks-approval");
  await page.getByLabel("Or reject it").fill("Tag it instead.");
  await button("Reject and continue").click();
  await button(/^Approve, and always allow "git tag/).click();
  await page.getByText("Shall I add a date?").waitFor();
  expect(model.toolResults()[1]).toContain("Tag it instead.");
  expect((await workspace.get("permission-rules")).list()).toMatchObject([{ kind: "command" }]);
  expect((await tasks.preview({ approval: "ask" })).grants.join(" ")).toContain("allow these without asking: git tag");

  await page.getByLabel("Your answer").fill("No date.");
  await button("Continue").click();
  await page.getByText("I left the date out.").waitFor();
  await button("Discard").click();
  await page.keyboard.press("Escape");
  await button("Discard").click();
  await button("Yes").click();
  await page.getByText("Nothing is waiting for you").waitFor();
  expect([project.has("report.txt"), branches()]).toEqual([false, []]);
});

test("the list pauses, repairs, trusts and removes tasks, and says what runs them", async () => {
  const wrong = "# Mine\ncron: 0 25 * * * # at night\nprompt: Work.\n";
  const { project, env, said } = await withTasks(
    { nightly: { description: "<b>Tidies</b> up" }, wrong },
    {},
    { git: false },
  );
  project.write({ ".sleepycode/tasks/theirs.yaml": { every: "1h", prompt: "Look around.", when: "touch ran" } });
  const { page, button, check, workspace } = await open(project, "tasks", { env });
  const card = (name) => page.getByRole("listitem").filter({ has: button(name) });
  await card("nightly").getByText("<b>Tidies</b> up").waitFor();
  await card("wrong").getByText('"25" cannot be the hour').waitFor();
  await page.getByText("Nothing is running the schedule").waitFor();
  await check("tasks");

  const stop = new AbortController();
  const serving = (await workspace.get("tasks")).serve({ signal: stop.signal });
  onTestFinished(() => (stop.abort(), serving));
  await page.getByText(/^Tasks run only while/).waitFor();
  if (process.platform === "linux") {
    await button("Enable background tasks").click();
    await button("Yes").click();
    await button("Restart background tasks").waitFor();
    expect(said()).toContain("systemctl --user enable");
    expect(fs.existsSync(join(project.userFolder, ".config/systemd/user/sleepycode-tasks.service"))).toBe(true);
  }

  await card("theirs").getByRole("button", { name: "Review and trust" }).click();
  await page.getByRole("dialog").getByText("touch ran").waitFor();
  await button("Yes").click();
  await card("theirs").getByText("Every 1h").waitFor();

  await button("wrong").click();
  await page.getByLabel("Cron line", { exact: true }).fill("0 26 * * *");
  await page.getByRole("status", { name: "Next runs" }).getByText('"26" cannot be the hour').waitFor();
  await page.getByLabel("Cost (USD)").fill("lots");
  await button("Save").click();
  await page.locator('[data-name="maxCost"] .field-error').waitFor();
  await page.getByLabel("Cost (USD)").fill("");
  for (const [repeat, words] of [
    ["Once", /^Once, on /],
    ["At an interval", "Every 6 hours"],
    ["Every month", "on day 1 of the month"],
  ]) {
    await page.getByLabel("Repeat").selectOption(repeat);
    await page.getByRole("status", { name: "Next runs" }).getByText(words).waitFor();
  }
  await page.getByLabel("Day of the month").selectOption("the last day");
  await page.getByLabel("Time of day").fill("22:30");
  await button("Save").click();
  await page.getByText("Saved.").waitFor();
  expect(project.read(".sleepycode/tasks/wrong.yaml")).toBe(wrong.replace("0 25 *", "30 22 L"));

  await button("Pause").click();
  await page.getByText("The task is paused").waitFor();
  await button("Remove").click();
  await button("Yes").click();
  await card("nightly").waitFor();
  expect(project.has(".sleepycode/tasks/wrong.yaml")).toBe(false);
  await (
    await workspace.get("config-files")
  ).create("tasks", { name: "wrong", where: "workspace", values: { every: "1h", prompt: "Again." } });
  await card("wrong").getByRole("button", { name: "Pause" }).waitFor();

  await workspace.saveSetting("tasksHooks", false);
  await page.getByText("Scheduled tasks are turned off").waitFor();
});

test("a run in the user's folder has a diff and nothing to merge, and a merge refuses work that was not shown", async () => {
  const { project, env } = await withTasks({
    here: { approval: "open", worktree: false, maxSteps: 1 },
    there: { approval: "open" },
  });
  const write = (path) => call("write_file", { path, content: `In ${path}\n` });
  const model = await scriptedModel([write("a"), say("Done."), write("b"), say("Done.")]);
  const { page, button, check, asked, workspace, connection } = await open(project, "tasks", { model, env });
  await page.getByRole("listitem").filter({ hasText: "here", hasNotText: "there" }).getByText("Run now").click();
  await page.getByText("The run reached its limit of 1 step.").waitFor();
  await page.getByText("+In a").waitFor();
  await check("tasks-in-folder");
  await button("Continue").click();
  await page.getByText("Finished").waitFor();
  await button("Open in the diff editor").click();
  await expect.poll(() => asked("showChanges")[0]?.[2], SLOWLY).toMatchObject([{ path: "a", before: undefined }]);
  expect(await button("Merge").count()).toBe(0);

  const { id } = await (await workspace.get("tasks")).run("there");
  connection.navigate(["inbox", id]);
  await page.getByText("+In b").waitFor();
  fs.writeFileSync(join((await (await workspace.get("worktrees")).get(id)).path, "late"), "Unseen\n");
  await button("Merge").click();
  await page.getByText(/has changed since it was last shown/).waitFor();
  await page.getByText("+Unseen").waitFor();
  expect(project.has("b")).toBe(false);
  connection.navigate(["inbox", "gone"]);
  await page.getByText("This run no longer exists").waitFor();
});

test("a run that the page did not start is stopped, and a half-written reply is kept", async () => {
  const { project, env } = await withTasks({ slow: {} });
  const model = await scriptedModel([() => new Promise(() => {})]);
  const { page, button, workspace, connection } = await open(project, "tasks/inbox", { model, env });
  const tasks = await workspace.get("tasks");
  const running = tasks.run("slow");
  await expect.poll(() => model.requests.length, SLOWLY).toBe(1);
  connection.navigate(["inbox", (await tasks.history())[0].id]);
  await button("Stop").click();
  expect((await running).status).toBe("interrupted");

  await page.getByLabel("Your answer").fill("Go on, but");
  await page.reload();
  await expect.poll(() => page.getByLabel("Your answer").inputValue(), SLOWLY).toBe("Go on, but");
});
