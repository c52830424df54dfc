import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { needs } from "../../../support/programs.ts";
import { tempFolder, tempProject } from "../../../support/project.ts";
import { anthropicDouble, KEY } from "../../models/provider-anthropic/double.ts";

const credentialsOf = (project) => fs.readFileSync(join(project.home, "credentials.json"), "utf8");
const LOGIN = ["login", "anthropic", "--key-variable", "GIVEN"];

test("a project's .env supplies keys once it is trusted, however it was saved, and never an address", async () => {
  const [anthropic, other] = [await anthropicDouble(), await anthropicDouble()];
  const project = tempProject({
    ".env": `\ufeff# keys\r\n\r\nexport ANTHROPIC_API_KEY = "${KEY}" # mine\r\nOPENAI_BASE_URL=${other.url}\r\n`,
  });
  const env = { ANTHROPIC_BASE_URL: anthropic.url };
  expect((await project.run(["Hello"], { env })).status).toBe(2);
  expect((await project.run(["doctor"], { env })).stdout).toContain("only in a trusted folder");
  await project.run(["trust", "-y"], { env });
  expect(await project.run(["Hello"], { env })).toMatchObject({ status: 0, stdout: "Done.\n" });

  project.write({ ".env": `ANTHROPIC_API_KEY=${KEY}\nANTHROPIC_BASE_URL=${other.url}\n` });
  expect((await project.run(["Hello"], { env })).status).toBe(2);
  expect((await project.run(["doctor"], { env })).stdout).toContain("belongs to the server in ANTHROPIC_BASE_URL");
  expect(other.requests).toEqual([]);
});

test("only key variables are read from .env, and what is read is known", async () => {
  const endpoints = { lab: { baseUrl: "http://127.0.0.1:1/v1", keyVariable: "LAB_KEY" } };
  const project = tempProject(
    { ".env": "LAB_KEY=lab-key\nDATABASE_PASSWORD=private\nGEMINI_API_KEY=loses\n" },
    { home: { "settings.json": { endpoints } } },
  );
  const { workspace } = await project.open({ env: { GEMINI_API_KEY: "from-environment" } });
  await workspace.trust.grant();
  const secrets = await workspace.get("secrets");
  expect(secrets.keyVariables()).toEqual(expect.arrayContaining(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "LAB_KEY"]));
  expect(secrets.known()).toEqual(["from-environment"]);
  expect(
    await Promise.all(["LAB_KEY", "DATABASE_PASSWORD", "GEMINI_API_KEY"].map((name) => secrets.get(name))),
  ).toEqual(["lab-key", undefined, "from-environment"]);
  expect(secrets.known()).toContain("lab-key");
  fs.rmSync(project.path(".env"));
  project.write({ ".env/pyvenv.cfg": "" });
  expect(await secrets.get("LAB_KEY")).toBeUndefined();
});

test("concurrent writes are all saved, in a file that only the owner can read", async () => {
  const project = tempProject();
  const secrets = await (await project.open()).workspace.get("secrets");
  await Promise.all(["a", "b", "c"].map((name) => secrets.set(name, `${name}-value`)));
  expect(JSON.parse(credentialsOf(project))).toEqual({
    version: 1,
    secrets: { a: "a-value", b: "b-value", c: "c-value" },
  });
  if (process.platform !== "win32")
    expect(fs.statSync(join(project.home, "credentials.json")).mode & 0o777).toBe(0o600);
});

test("the editor keeps its own keys until the user agrees to share them", async () => {
  const own = new Map();
  const store = {
    get: async (name) => own.get(name),
    set: async (name, value) => void own.set(name, value),
    delete: async (name) => void own.delete(name),
    names: async () => [...own.keys()],
  };
  const project = tempProject({}, { home: { "credentials.json": { version: 1, secrets: { token: "old" } } } });
  const { workspace } = await project.open({ services: { "host-secrets": store } });
  const [secrets, commands] = [await workspace.get("secrets"), await workspace.get("commands")];
  const share = async (agrees) =>
    commands.run(await commands.match(["share-keys"], "palette"), {
      workspace,
      dialogs: { confirm: async () => agrees },
    });
  await secrets.set("key", "private");
  await secrets.set("token", "renewed");
  await share(false);
  expect([[...own.keys()], JSON.parse(credentialsOf(project)).secrets]).toEqual([["key"], { token: "renewed" }]);
  await share(true);
  await secrets.set("later", "too");
  expect([own.size, JSON.parse(credentialsOf(project)).secrets]).toEqual([
    0,
    { token: "renewed", key: "private", later: "too" },
  ]);
});

// Elsewhere there is only the developer's own keychain.
test.runIf(process.platform === "linux")(
  "login uses the system keychain, and the file where there is none",
  async () => {
    const anthropic = await anthropicDouble();
    const [project, folder] = [tempProject(), tempFolder()];
    const address = `unix:path=${join(folder, "bus")}`;
    const env = {
      ANTHROPIC_BASE_URL: anthropic.url,
      GIVEN: KEY,
      SLEEPYCODE_CREDENTIAL_STORE: "auto",
      DBUS_SESSION_BUS_ADDRESS: address,
      XDG_RUNTIME_DIR: folder,
    };
    expect((await project.run(LOGIN, { env })).status).toBe(0);
    expect(credentialsOf(project)).toContain(KEY);

    const spawning = { env: project.env({ env }) };
    const policy =
      '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
    fs.writeFileSync(join(folder, "bus.xml"), `<busconfig><listen>${address}</listen>${policy}</busconfig>`);
    needs("dbus-daemon", "dbus-send", "gnome-keyring-daemon");
    const bus = spawn("dbus-daemon", [`--config-file=${join(folder, "bus.xml")}`, "--print-address"], spawning);
    onTestFinished(() => void bus.kill());
    await once(bus.stdout, "data");
    const keyring = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], spawning);
    onTestFinished(() => void keyring.kill());
    keyring.stdin.end("password");
    const names = () =>
      execFileSync(
        "dbus-send",
        ["--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"],
        spawning,
      ).toString();
    await expect.poll(names, { timeout: 30_000 }).toContain("org.freedesktop.secrets");

    expect((await project.run(LOGIN, { env })).status).toBe(0);
    expect(JSON.parse(credentialsOf(project)).secrets).toEqual({ ANTHROPIC_API_KEY: null });
    expect(await project.run(["Hello"], { env })).toMatchObject({ status: 0, stdout: "Done.\n" });
    const away = { ...env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "none")}` };
    expect(await project.run(["Hello"], { env: away })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Unlock the keychain"),
    });
    expect((await project.run(["logout"], { env })).status).toBe(0);
    expect(JSON.parse(credentialsOf(project)).secrets).toEqual({});
  },
);
