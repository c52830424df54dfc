import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { client, endWorkers, eventually } from "../../../support/live-runs.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { startNtfy } from "../../../support/ntfy.ts";
import { openSession } from "../../../support/plugins.ts";
import { freePort } from "../../../support/processes.ts";
import { tempProject } from "../../../support/project.ts";
import { redirectTo, startSite } from "../../../support/site.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { withTasks } from "../scheduler/support.ts";

const PATIENCE = { timeout: 30_000 };
const PHONE = "https://desk.example.invalid";
const withSettings = (settings, files = {}) =>
  tempProject(files, { home: { "settings.json": { systemNotifications: false, ...settings } } });
const command = (text) => call("run_command", { command: text });
const refuse = ({ json }) => json(400, { error: { message: "private-error" } });

async function startWebhook(route = {}) {
  const site = await startSite({ "/hook": route });
  const bodies = () => site.requests.map(({ body }) => JSON.parse(body));
  return { ...site, webhookUrl: `${site.url}/hook`, bodies, events: () => bodies().map(({ event }) => event) };
}

test("a run that parks with nobody there is announced before the process exits, with a link and no private text", async () => {
  const [ntfy, hook, other] = [await startNtfy(), await startWebhook(), await startWebhook()];
  const project = withSettings(
    { ntfyUrl: ntfy.topicUrl, webhookUrl: hook.webhookUrl, webClientUrl: PHONE },
    { ".sleepycode/settings.json": { webhookUrl: other.webhookUrl, notificationDetails: true } },
  );
  await project.run(["trust", "-y"]);
  const model = await scriptedModel([command("touch private-file"), say("A private answer."), command("echo private")]);
  expect((await project.run(["A private prompt"], { model })).status).toBe(3);

  const thread = project.events("thread")[0].id;
  const [title, message] = ["A SleepyCode run needs your approval", `Thread ${thread}`];
  const link = expect.stringMatching(new RegExp(`^${PHONE}/.*${thread}$`));
  expect(await ntfy.messages()).toMatchObject([{ title, message, click: link, priority: 4 }]);
  const [id, at] = [(await ntfy.messages())[0].sequence_id, expect.stringMatching(/^\d{4}-.*Z$/)];
  expect(hook.bodies()).toEqual([{ version: 1, id, at, event: "approval", title, message, thread, task: false, link }]);

  // The same request is not news, nor is a quick answer to a user who has just typed.
  expect((await project.run(["--continue"], { model })).status).toBe(3);
  expect((await project.run(["approve"], { model })).status).toBe(0);
  expect((await project.run(["-y", "--max-steps", "1", "More private work"], { model })).status).toBe(3);
  expect(hook.bodies().slice(1)).toMatchObject([{ event: "limit", code: "paused.steps" }]);
  expect(JSON.stringify([await ntfy.messages(), hook.bodies()])).not.toMatch(/private|project/);
  expect(other.requests).toEqual([]);
});

test("a run in the foreground is announced only when its user has gone quiet, and never for a subagent or a stop", async () => {
  const hook = await startWebhook();
  const project = withSettings({ webhookUrl: hook.webhookUrl });
  const model = await scriptedModel([command("touch a"), say("Done.")]);
  const { host, workspace, session, prompt } = await openSession(project, { model, attended: true });
  const waitsFor = (what) => expect.poll(() => session.state()[what], PATIENCE).toBeDefined();
  const told = (...events) => expect.poll(hook.events, PATIENCE).toEqual(events);
  void prompt();
  await waitsFor("approval");
  await session.send({ kind: "decide", approved: true });

  await workspace.saveSetting("notifyAfterSeconds", 0);
  const delegate = call("spawn_subagents", { tasks: [{ agent: "worker", prompt: "Help." }] });
  model.add(
    call("ask_user", { question: "Which?" }),
    delegate,
    command("touch b"),
    say("Helped."),
    say("One."),
    refuse,
  );
  void prompt();
  await told("question");
  void session.send({ kind: "answer", text: "That" });
  await told("question", "approval");
  // The turn that ends with a message in the queue is not the end of the work.
  void prompt("And then");
  await expect.poll(() => session.state().queue, PATIENCE).toHaveLength(1);
  await session.send({ kind: "decide", approved: true });
  await told("question", "approval", "failed");

  model.add(() => void session.send({ kind: "cancel" }), command("touch c"));
  expect(await prompt()).toEqual({ status: "cancelled" });
  // A client that closes leaves its request for later, and nobody is there any more.
  await workspace.saveSetting("notifyAfterSeconds", 3600);
  void prompt();
  await waitsFor("approval");
  await host.dispose();
  expect(hook.events()).toEqual(["question", "approval", "failed", "approval"]);
  expect(JSON.stringify(hook.bodies())).not.toContain("private-error");
});

test("details arrive as the text that they are, within ntfy's limit and without secrets", async () => {
  const [ntfy, hook] = [await startNtfy(), await startWebhook()];
  const secret = "Zx81kQw7Lm3pVb92Nc64Ty05";
  const project = withSettings(
    { ntfyUrl: ntfy.topicUrl, webhookUrl: hook.webhookUrl, notificationDetails: true, notifyAfterSeconds: 0 },
    { "api/.env": `DB_PASSWORD=${secret}\n` },
  );
  const answer = `Größe 日本語\nX-Title: no\n\\n =?UTF-8?B?QQ==?= <b>"${secret}"</b> `;
  const model = await scriptedModel([say(answer + "😴".repeat(2000))]);
  // A list of threads cuts this name inside the secret.
  const start = "Räume auf. ".repeat(6);
  await project.run([`${start}\nKey: ${secret}`], { model });

  const [{ details, message }] = hook.bodies();
  expect(details).toMatchObject({ folder: "project", name: `${start}Key: [redacted…` });
  expect(details.text.replace(/(😴)+…$/, "")).toBe(answer.replace(secret, "[redacted]"));
  expect([...details.text]).toHaveLength(501);
  expect(message).toContain(details.text);
  expect(await ntfy.messages()).toMatchObject([{ title: "A SleepyCode run has finished", message }]);

  project.writeHome({
    "settings.json": {
      webhookUrl: hook.webhookUrl,
      notificationDetails: true,
      notifyAfterSeconds: 0,
      disabledPlugins: ["redaction"],
    },
  });
  await project.run([`Key: ${secret}`], { model });
  expect(hook.bodies()[1]).not.toHaveProperty("details");
});

test("a task is announced once, with its result after its check", async () => {
  const hook = await startWebhook();
  const { tasks, said, project } = await withTasks(
    { mend: { approval: "open", check: "test -e fixed" }, asks: { approval: "ask" } },
    {},
    { home: { "settings.json": { webhookUrl: hook.webhookUrl, notifyAfterSeconds: 0 } } },
  );
  const model = await scriptedModel([say("Fixed, I think."), command("touch fixed"), say("Now it is.")]);
  await tasks(["run", "mend"], model);
  expect(hook.bodies()).toMatchObject([{ event: "finished", task: true, title: "A SleepyCode task has finished" }]);
  expect(hook.bodies()[0].message).toMatch(/^Its check passed\. It changed 1 file\.\nThread \S+$/);
  expect(said().match(/SleepyCode: mend/g)).toHaveLength(1);

  project.writeHome({ "settings.json": { webhookUrl: `${hook.url}/gone` } });
  model.add(command("touch other"));
  await tasks(["run", "asks"], model);
  expect(hook.events()).toEqual(["finished", "approval"]);
  const log = project.logs().find((path) => path.includes(hook.bodies()[1].thread));
  expect(fs.readFileSync(log, "utf8")).toContain("status 404. Check the address.");
  expect((await tasks(["approve", "asks"], model)).status).toBe(0);
});

test("a server that hangs holds up nothing, is tried again, and a failure is one notice in the thread", async () => {
  const held = [];
  const hook = await startWebhook((_, res) => (held.length ? res.end() : held.push(res)));
  const ntfyUrl = `http://127.0.0.1:${await freePort()}/secret-topic`;
  const project = withSettings({ webhookUrl: hook.webhookUrl, ntfyUrl, notifyAfterSeconds: 0 });
  const model = await scriptedModel([command("touch a"), say("Done.")]);
  const { host, session, prompt, events } = await openSession(project, { model, attended: true });
  void prompt();
  await expect.poll(() => held, PATIENCE).toHaveLength(1);
  expect(await session.send({ kind: "decide", approved: true })).toEqual({ status: "done" });
  expect(project.has("a")).toBe(true);

  await host.dispose();
  expect(hook.events().toSorted((a, b) => a.localeCompare(b))).toEqual(["approval", "approval", "finished"]);
  expect(new Set(hook.bodies().map(({ id }) => id)).size).toBe(2);
  expect(events("notice").map(({ text }) => text)).toEqual([
    `The notification did not reach ntfy at ${new URL(ntfyUrl).origin}. The connection failed (ECONNREFUSED).`,
  ]);
});

test.runIf(hasTerminal)("an address and a token are stored as a secret, and open a protected topic", async () => {
  const ntfy = await startNtfy({ accessControl: true });
  const project = withSettings({ ntfyUrl: ntfy.topicUrl, notifyAfterSeconds: 0 });
  const refused = await project.run(["test-notification"]);
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringContaining("status 403. Check the access token.") });

  const terminal = openTerminal(project, ["notifications", "add", "ntfy"]);
  await terminal.sees("The topic's address");
  terminal.enter(ntfy.topicUrl);
  await terminal.sees("The access token");
  terminal.enter(ntfy.token);
  await terminal.exits(0);

  const tested = await project.run(["test-notification", "--json"]);
  expect(JSON.parse(tested.stdout)).toMatchObject({
    sent: true,
    targets: [{ sent: false }, { name: "ntfy", sent: true }],
  });
  const model = await scriptedModel([command("env"), say("Done.")]);
  const run = await project.run(["-y", "Look around"], { model });
  expect((await ntfy.messages()).map(({ title }) => title)).toEqual(["SleepyCode", "A SleepyCode run has finished"]);
  const doctor = await project.run(["doctor"]);
  expect(doctor.stdout).toContain(`Notifications go to ${ntfy.url}, without details and with a token.`);

  const files = fs
    .readdirSync(project.home, { recursive: true, encoding: "utf8" })
    .filter((path) => path !== "credentials.json" && fs.statSync(join(project.home, path)).isFile())
    .map((path) => fs.readFileSync(join(project.home, path), "utf8"));
  const seen = JSON.stringify([files, model.requests, terminal.raw(), refused, tested, run, doctor]);
  for (const secret of [ntfy.token, ntfy.topic]) expect(seen).not.toContain(secret);

  // The secret is not sent to another server, and its own server is not used behind the setting's back.
  const other = await startWebhook();
  project.writeHome({ "settings.json": { ntfyUrl: `${other.url}/[secret]`, systemNotifications: false } });
  expect((await project.run(["test-notification"])).stdout).toContain(
    'No stored secret matches the "ntfyUrl" setting.',
  );
  expect([other.requests.length, (await ntfy.messages()).length]).toEqual([0, 2]);
  expect((await project.run(["notifications", "remove", "ntfy"])).status).toBe(0);
  for (const file of ["settings.json", "credentials.json"])
    expect(fs.readFileSync(join(project.home, file), "utf8")).not.toContain("ntfy");
});

test("a wrong address is explained without being quoted, and a redirect is not followed", async () => {
  const other = await startWebhook();
  const hook = await startWebhook(redirectTo(other.webhookUrl));
  const project = withSettings({ ntfyUrl: hook.url, webhookUrl: hook.webhookUrl.replace("//", "//me:hidden@") });
  const { items } = JSON.parse((await project.run(["doctor", "--json"])).stdout);
  expect(items.filter(({ name }) => name === "ntfy" || name === "webhook")).toMatchObject([
    { status: "error", detail: expect.stringContaining("must end with a topic") },
    { status: "error", detail: "The address of the webhook cannot contain a user name or a password. Use a token." },
  ]);

  project.writeHome({
    "settings.json": { ntfyUrl: "hidden", webhookUrl: hook.webhookUrl, systemNotifications: false },
  });
  const { status, stdout } = await project.run(["test-notification"]);
  expect(stdout).toMatch(/must start with https:.*status 302\. Check the address\./s);
  expect([status, stdout.includes("hidden"), hook.requests.length, other.requests]).toEqual([1, false, 1, []]);
  const unasked = await project.run(["notifications", "add", "webhook"]);
  expect(unasked).toMatchObject({ status: 2, stderr: expect.stringContaining("needs a terminal") });
});

test("a run with no address does not load the plugin", async () => {
  const { workspace, prompt } = await openSession(tempProject(), { model: await scriptedModel() });
  expect(await prompt()).toEqual({ status: "done" });
  expect(workspace.plugins().find(({ id }) => id === "notifications").state).toBe("ready");
});

test("a worker tells the desktop and the phone at once, and a request that moves to it is announced only once", async () => {
  const hook = await startWebhook();
  const { project, env, said } = await withTasks({}, {}, { git: false });
  endWorkers(project);
  const model = await scriptedModel([command("touch a"), say("Alone.")]);
  const alone = await client(project, { model, env });
  const thread = await alone.background.send(alone.session, { kind: "prompt", text: "Work alone" });
  await eventually(() => expect(said()).toContain("SleepyCode: Work alone"));
  expect(said()).toContain("The run needs your approval. Run touch a");
  await (await client(project, { model, env, thread })).deliver({ kind: "decide", approved: true });
  await eventually(() => expect(said()).toContain("The run has finished. Alone."));

  project.writeHome({ "settings.json": { webhookUrl: hook.webhookUrl, notifyAfterSeconds: 0 } });
  model.add(command("touch b"), command("touch c"), refuse);
  const moved = await client(project, { model, env });
  await moved.deliver({ kind: "prompt", text: "Start here" });
  await eventually(() => expect(hook.events()).toEqual(["approval"]));
  project.writeHome({ "settings.json": { webhookUrl: hook.webhookUrl } });
  expect(await moved.background.move(moved.session)).toBe(true);
  await eventually(() => expect(moved.logged("approval-request")).toHaveLength(2));
  await moved.deliver({ kind: "decide", approved: true });
  await eventually(() => expect(moved.logged("notified")).toHaveLength(2));
  await moved.deliver({ kind: "decide", approved: true });
  await eventually(() => expect(hook.events()).toContain("failed"));
  expect(hook.events()).toEqual(["approval", "approval", "failed"]);
});
