import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { PATIENCE, startWeb } from "../../../support/phone.ts";
import { needs } from "../../../support/programs.ts";
import { tempProject } from "../../../support/project.ts";

/** `fetch` would not send a Host of our choice. The connection always goes to loopback. */
async function get(port, path, headers = {}, { ca } = {}) {
  const options = { host: "127.0.0.1", port, path, headers, agent: false, ca };
  const [response] = await once((ca ? https : http).get(options), "response");
  return response.on("error", () => {}).resume();
}
const statusOf = async (...args) => (await get(...args)).statusCode;
const bearer = (token) => ({ authorization: `Bearer ${token}` });

test("a request needs a token that is not revoked, the right Host and Origin, and must keep to the limits", async () => {
  const project = tempProject();
  const [web, other] = await Promise.all([startWeb(project), startWeb(project, { args: ["--host", "127.0.0.1"] })]);
  const { port, token } = web;
  expect(web.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{43}$/);
  expect(web.output.stdout).toMatch(/\n[█▀▄ ]{30,}\n/);
  expect(await web.api("runs")).toEqual({ status: 200, json: { items: [], problems: [] } });
  for (const path of ["/", "/api/runs", "/api/events", "/api/runs?token=x", "/other", "/assets/../cli.cjs"])
    expect(await statusOf(port, path), path).toBe(401);
  expect(await statusOf(port, `/api/runs?token=${token}`)).toBe(200);
  expect(await statusOf(port, "/api/settings", bearer(token))).toBe(404);
  for (const header of [{ host: "site.invalid" }, { origin: "http://127.0.0.1:1" }, { origin: "null" }])
    expect(await statusOf(port, "/api/runs", { ...bearer(token), ...header })).toBe(403);
  const { headers } = await get(port, `/?token=${token}`);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect(headers).toMatchObject({ "referrer-policy": "no-referrer", "cache-control": "no-store" });
  expect((await web.api("runs/a/intents", { id: "a", text: "a".repeat(300_000) })).status).toBe(413);
  expect((await web.api("runs/a/intents", [])).status).toBe(400);

  const file = join(project.home, "web/tokens.json");
  expect(fs.readFileSync(file, "utf8")).not.toContain(token);
  if (process.platform !== "win32") expect(fs.statSync(file).mode & 0o777).toBe(0o600);

  // Wrong tokens and silent connections do not lock out a paired device, or end its stream.
  const [stream, kept] = await Promise.all([token, other.token].map((each) => get(port, "/api/events", bearer(each))));
  const flood = async (secret) => {
    for (let count = 0; count < 1000; count++) if ((await statusOf(port, "/api/x", bearer(secret))) === 429) return 429;
  };
  expect([await flood("wrong"), await flood(other.token)]).toEqual([429, 429]);
  const silent = Array.from({ length: 140 }, () => connect(port, "127.0.0.1").on("error", () => {}));
  await expect.poll(() => silent.some(({ destroyed }) => destroyed), PATIENCE).toBe(true);
  expect([(await web.api("runs")).status, stream.destroyed]).toEqual([200, false]);

  const id = /the id (\w+)/.exec(web.output.stderr)[1];
  const listed = JSON.parse((await project.run(["web", "tokens", "list", "--json"])).stdout);
  expect(listed.items).toContainEqual({ id, createdAt: expect.any(Number), usedAt: expect.any(Number) });
  expect((await project.run(["web", "tokens", "revoke", id])).stdout).toBe(`Revoked ${id}.\n`);
  await expect.poll(() => stream.destroyed, { timeout: 15_000 }).toBe(true);
  expect([await statusOf(other.port, "/api/runs", bearer(token)), kept.destroyed]).toEqual([401, false]);

  fs.writeFileSync(file, "{");
  expect((await other.api("runs")).status).toBe(401);
  expect((await web.stop()).stderr).not.toContain(token);
});

test("a new message keeps the restrictions that the thread's last run had from its flags", async () => {
  const model = await scriptedModel([say("Ready."), call("write_file", { path: "a.txt", content: "" })]);
  const project = tempProject({}, { home: { "settings.json": { approvalMode: "open" } } });
  await project.run(["--set", "permissions.deny=write_file", "Get ready"], { model });
  const web = await startWeb(project, { model });
  const intent = { kind: "prompt", text: "Write it" };
  expect((await web.api(`runs/${project.events()[0].id}/intents`, { id: "a", intent })).status).toBe(200);
  await expect.poll(() => project.events("run-end").length, PATIENCE).toBe(2);
  expect([project.events("tool-result").length, project.has("a.txt")]).toEqual([1, false]);
});

test("an intent cannot loosen a run, attach a file, act twice or answer another request", async () => {
  const project = tempProject(
    { "notes.txt": "private words" },
    { home: { "settings.json": { systemNotifications: false } } },
  );
  const edit = (path) => call("write_file", { path, content: "new\n" });
  const model = await scriptedModel([say("Hello."), edit("a.txt"), edit("b.txt"), say("Finished."), edit("c.txt")]);
  const [web] = await Promise.all([
    startWeb(project, { model, args: ["-y", "--set", "approvalMode=auto-edits"] }),
    project.run(["Say hello"], { model }),
  ]);
  const [{ id: thread }] = project.events("thread");
  const send = async (id, intent, seen?) => (await web.api(`runs/${thread}/intents`, { id, intent, seen })).status;
  const request = async (count) => {
    await expect.poll(() => project.events("approval-request"), PATIENCE).toHaveLength(count);
    const { callId, fingerprint } = project.events("approval-request").at(-1);
    return { callId, exact: `${callId}@${fingerprint}` };
  };

  for (const kind of ["replace", "plan", "choose"]) expect(await send(kind, { kind, text: "a", seq: 1 })).toBe(400);
  expect(await send("slash", { kind: "prompt", text: "/permissions auto" })).toBe(403);
  const attachments = [{ label: "notes", ref: { kind: "file", value: "notes.txt" } }];
  const prompt = { kind: "prompt", text: "See @notes.txt", attachments, using: { agent: "plan" } };
  expect(await Promise.all([send("once", prompt), send("once", prompt)])).toEqual([200, 200]);
  const first = await request(1);
  expect(project.events("user")).toHaveLength(2);
  expect(project.events("run-start").at(-1)).toMatchObject({ agent: "build", approvalMode: "ask", background: true });
  expect(JSON.stringify(model.requests)).not.toContain("private words");

  // A Stop that was meant for the first run.
  expect(await send("late", { kind: "cancel" }, 1)).toBe(200);
  const yes = { kind: "decide", approved: true, remember: true, offer: "project" };
  expect(await send("none", yes)).toBe(400);
  expect(await send("short", { ...yes, callId: first.callId })).toBe(409);
  expect(await send("yes", { ...yes, callId: first.exact })).toBe(200);
  const second = await request(2);
  expect(await send("again", { ...yes, callId: first.exact })).toBe(409);
  expect(await send("no", { kind: "decide", approved: false, callId: second.exact })).toBe(200);
  await expect.poll(() => project.events("run-end"), PATIENCE).toMatchObject([{}, { status: "done" }]);
  expect([project.has("a.txt"), project.has("b.txt")]).toEqual([true, false]);
  expect(project.events("approval").filter(({ remember }) => remember)).toEqual([]);

  // A message that was written before a request was parked does not cancel it.
  await expect.poll(async () => (await web.api("runs")).json.items[0].where, PATIENCE).toBeUndefined();
  const { seq } = project.events("run-end").at(-1);
  expect((await project.run(["--continue", "One more"], { model })).status).toBe(3);
  expect(await send("unaware", { kind: "steer", text: "Use tabs" }, seq)).toBe(409);
});

test("it serves HTTPS under the user's own address, and refuses what is not safe", async () => {
  needs("openssl");
  const project = tempProject({}, { home: { "settings.json": { webClientUrl: "https://proxy.invalid/sleepy" } } });
  const [cert, key] = [project.path("cert.pem"), project.path("key.pem")];
  const create =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=desk -addext subjectAltName=DNS:desk.invalid,DNS:proxy.invalid";
  execFileSync("openssl", [...create.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  const web = await startWeb(project, { args: ["--cert", cert, "--key", key] });
  expect(web.address).toBe(`https://proxy.invalid/sleepy/?token=${web.token}`);
  await expect.poll(() => web.output.stderr).toContain("Listening on https://desk.invalid:");
  const port = /desk\.invalid:(\d+)/.exec(web.output.stderr)[1];
  for (const host of [`desk.invalid:${port}`, "proxy.invalid"]) {
    const headers = { ...bearer(web.token), host, origin: "https://proxy.invalid" };
    expect(await statusOf(port, "/api/runs", headers, { ca: fs.readFileSync(cert) })).toBe(200);
  }
  const { host } = await project.open();
  expect(await (await host.get("web-client")).linkTo("abc")).toBe("https://proxy.invalid/sleepy/#/runs/abc");

  // The port is taken, so that nothing here can come to listen beyond loopback.
  const taken = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void taken.close());
  await once(taken, "listening");
  const refuses = async (args, status, text, env?) => {
    const result = await project.run(["web", "--port", String(taken.address().port), ...args], { env });
    expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(text) });
  };
  await Promise.all([
    project.run(["web", "--help"]).then(({ stdout }) => expect(stdout).toContain("--cert FILE")),
    refuses(["--host", "0.0.0.0"], 2, "Pass --cert and --key."),
    refuses(["--cert", key, "--key", key], 2, "The certificate and key cannot be used"),
    refuses([], 2, "cannot start the web client", { SLEEPYCODE_AGENT_HOME: project.home }),
    refuses(process.platform === "linux" ? ["--host", "0.0.0.0", "--allow-http"] : [], 1, "is in use."),
  ]);
});
