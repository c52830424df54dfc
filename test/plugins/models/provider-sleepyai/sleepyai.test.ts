import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chatModelsIn, cheapest } from "../../../../plugins/models/provider-sleepyai/catalog.ts";
import { ask, slash } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";
import { API_KEY, sleepyDouble } from "./double.ts";

/** Follows the redirect back to the listener, as a browser does. */
const BROWSER = { openUrl: (url) => fetch(url) };

async function signedIn(options?) {
  const sleepy = await sleepyDouble(options);
  const project = tempProject();
  const { workspace } = await project.open({ env: sleepy.env });
  const result = await slash(workspace, "/login sleepyai", { dialogs: BROWSER });
  return { sleepy, project, workspace, result, env: sleepy.env };
}

/** As if the token were about to run out. */
function ageToken(project) {
  const path = join(project.home, "credentials.json");
  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace(/(expiresAt\\":)\d+/, `$1${Date.now() + 60_000}`));
}

test.each([false, true])(
  "browser sign-in (state and PKCE honoured: %s) leads to a run on Auto, priced as the model used",
  async (strict) => {
    const { sleepy, project, result, env } = await signedIn({ strict, oldRoute: strict });
    expect(result.text).toMatch(/ada@example.invalid \(pro\)[^]*sleepyai\/auto/);
    const before = sleepy.requests.length;
    expect(await project.run(["Hello"], { env })).toMatchObject({ status: 0, stdout: "Done.\n" });
    expect(sleepy.requests.slice(before).map(({ body }) => body?.model)).toEqual(["cheap"]);
    expect(project.events("assistant")[0]).toMatchObject({ model: "sleepyai/cheap", usage: { cost: 0.0012 } });
    expect(fs.readFileSync(join(project.home, "settings.json"), "utf8")).not.toContain("token");
  },
);

test("a callback of another sign-in is ignored, and one with no code saves nothing", async () => {
  const sleepy = await sleepyDouble({ callback: "error=access_denied" });
  const { workspace } = await tempProject().open({ env: sleepy.env });
  async function openUrl(url) {
    expect((await fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=good&state=other`)).status).toBe(400);
    await fetch(url);
  }
  await expect(slash(workspace, "/login sleepyai", { dialogs: { openUrl } })).rejects.toThrow(
    /access_denied.*Nothing was saved/,
  );
  expect(sleepy.to("/oauth/token")).toEqual([]);
});

test("device sign-in waits for the code, and sign-out forgets the tokens", async () => {
  const { env, state } = await sleepyDouble({ polls: ["access_denied", "authorization_pending"] });
  const project = tempProject();
  expect(await project.run(["login", "sleepyai-device"], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("declined"),
  });
  const overSsh = { ...env, SSH_CONNECTION: "127.0.0.1 1 127.0.0.1 22" };
  expect(await project.run(["login", "sleepyai"], { env: overSsh })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("ABCD-1234"),
  });
  expect(state.polls).toEqual([]);
  expect((await project.run(["logout"], { env })).stdout).toContain("sleepyai");
  expect(fs.readFileSync(join(project.home, "credentials.json"), "utf8")).not.toContain("token");
  expect((await project.run(["account"], { env })).stderr).toContain("login sleepyai");
});

test("processes that all find the token old refresh it once", async () => {
  const { sleepy, project, env } = await signedIn({ refreshMs: 1500 });
  ageToken(project);
  const runs = await Promise.all([1, 2, 3].map(() => project.run(["Hello"], { env })));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(sleepy.to("/token/refresh")).toHaveLength(1);
  expect((await project.run(["account"], { env })).stdout).toContain("ada@example.invalid");
});

test("a refused token is renewed, a failing refresh leaves the old one in use, and a dead session says what to do", async () => {
  const { sleepy, project, workspace, env } = await signedIn();
  sleepy.state.expired = "access-token-1";
  expect((await ask(workspace)).text).toBe("Done.");
  expect((await workspace.get("secrets")).known()).toEqual(
    expect.arrayContaining(["access-token-2", "refresh-token-2"]),
  );
  ageToken(project);
  sleepy.state.refreshStatus = 503;
  expect((await project.run(["Hello"], { env })).status).toBe(0);
  expect(sleepy.to("/token/refresh")).toHaveLength(4);
  Object.assign(sleepy.state, { refreshStatus: 0, revoked: true });
  await expect(ask(workspace)).rejects.toMatchObject({ record: { code: "model.auth", command: "login sleepyai" } });
});

test("a sign-in is not sent to another address", async () => {
  const { project } = await signedIn();
  const other = await sleepyDouble();
  expect((await project.run(["Hello"], { env: other.env })).status).toBe(2);
  expect(other.requests).toEqual([]);
});

test("each refusal names its own next step", async () => {
  const sleepy = await sleepyDouble();
  const { workspace } = await tempProject().open({
    env: { ...sleepy.env, SLEEPYAI_API_KEY: API_KEY },
    flags: { maxRetries: 0 },
  });
  for (const [status, message, code, next, command] of [
    [403, "Daily limit reached", "model.no-credit", "your account", "account"],
    [429, "Monthly allowance exceeded", "model.no-credit", "your account", "account"],
    [402, "Payment required", "model.no-credit", `${sleepy.url}/dashboard`, "account --open"],
    [429, "Rate limit exceeded", "model.rate-limit", "Wait"],
    [400, "Too many tokens: limit exceeded", "model.overflow", "Compact", "compact"],
    [404, "Model not found", "model.unknown", "available models", "model"],
  ]) {
    sleepy.state.chatErrors.push([status, { error: message }]);
    await expect(ask(workspace, "sleepyai/z")).rejects.toMatchObject({
      record: { code, next: expect.stringContaining(next), ...(command && { command }) },
    });
  }
});

test("with only an API key, the first run is priced, and Auto moves on from a model that has gone", async () => {
  const sleepy = await sleepyDouble();
  const [project, env] = [tempProject(), { ...sleepy.env, SLEEPYAI_API_KEY: API_KEY }];
  await project.run(["-m", "z", "Hello"], { env });
  expect(project.events("assistant")[0].usage.cost).toBe(0.0045);
  sleepy.state.catalog = sleepy.state.catalog.filter(({ name }) => name !== "cheap");
  sleepy.state.chatErrors.push([404, { error: "Model not found" }]);
  expect((await project.run(["Hello"], { env })).status).toBe(0);
  expect(sleepy.to("/chat/completions").map(({ body }) => body.model)).toEqual(["z", "cheap", "z"]);
});

test("the catalog is chat models A to Z, and the account shows what the service reports and no more", async () => {
  const { sleepy, workspace } = await signedIn();
  const listed = await slash(workspace, "/models");
  expect(listed.json.items.map(({ id }) => id)).toEqual(["auto", "unpriced", "cheap", "z"]);
  const { text } = await slash(workspace, "/account");
  for (const line of [
    /Balance +\$47.42/,
    /\$2.07 of \$195.00 \(1%\)/,
    /24 hours +\$10.00 of \$40.00/,
    /5 hours +\$1.00\n/,
    /week +unknown/,
    /40,000,000 of 500,000,000/,
  ])
    expect(text).toMatch(line);
  const account = await workspace.get("sleepyai-account");
  expect(await account.usage(new AbortController().signal)).toMatchObject({ plan: "pro", requestsPerMinute: 200 });
  expect(sleepy.to("/api/usage")).toHaveLength(1);
  sleepy.state.usage = {};
  expect((await slash(workspace, "/account")).text).toMatch(/Balance +unknown/);
});

test("Auto breaks ties A to Z, blind to case and accents, with numbers in order", () => {
  const pick = (...entries) =>
    cheapest(
      chatModelsIn(entries.map(([name, inputPrice, outputPrice]) => ({ id: name, name, inputPrice, outputPrice }))),
    )?.id;
  expect(pick(["m 10", 0.3, 0], ["M 9", 0.1, 0.2], ["a", null, 0], ["b", -1, 0], ["c", "", ""])).toBe("M 9");
  expect(pick(["f"], ["É"], ["text-embedding"], ["a-tts"])).toBe("É");
  expect(pick()).toBeUndefined();
  fc.assert(
    fc.property(fc.array(fc.jsonValue()), (data) => chatModelsIn({ data }).every(({ id }) => id)),
    { seed: 1 },
  );
});
