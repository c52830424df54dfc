// A throwaway workspace with its own home, and the built product running in it.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { MODEL } from "./model-server.ts";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(REPO, "dist/cli.cjs");
const INHERITED = ["PATH", "SystemRoot", "ProgramFiles", "LOCALAPPDATA", "PATHEXT", "TEMP", "TMP"];

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(
      join(root, path),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
  }
}

/** A folder that is removed with the test. */
export function tempFolder(onEnd = onTestFinished) {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "sleepycode-")));
  onEnd(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Not under the temporary folder, which the sandbox may write. */
export function outsideFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync("/var/tmp/sleepycode-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** `files` go into the workspace and `home` into SLEEPYCODE_HOME; `git` commits the workspace. */
export function tempProject(files = {}, { home: homeFiles = {}, git: commit = false, onEnd = onTestFinished } = {}) {
  const base = tempFolder(onEnd);
  const [root, userFolder] = [join(base, "project"), join(base, "user")];
  const home = join(userFolder, ".sleepycode");
  for (const folder of [root, home]) fs.mkdirSync(folder, { recursive: true });
  writeFiles(root, files);
  writeFiles(home, homeFiles);
  writeFiles(userFolder, { ".gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n" });

  const env = ({ model, env: extra } = {}) => ({
    ...Object.fromEntries(INHERITED.filter((name) => process.env[name]).map((name) => [name, process.env[name]])),
    HOME: userFolder,
    USERPROFILE: userFolder,
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    SLEEPYCODE_HOME: home,
    SLEEPYCODE_CREDENTIAL_STORE: "file",
    SLEEPYCODE_MODEL_CATALOG_REFRESH: "off",
    // Otherwise a test would depend on the servers that this machine has.
    SLEEPYCODE_LANGUAGE_SERVERS: "off",
    ...(model && { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "not-a-real-key", SLEEPYCODE_MODEL: MODEL }),
    ...extra,
  });
  const git = (...args) => execFileSync("git", args, { cwd: root, env: env(), encoding: "utf8" });
  if (commit)
    for (const args of [
      ["init", "-q", "-b", "main"],
      ["add", "."],
      ["commit", "-q", "--allow-empty", "-m", "Start"],
    ])
      git(...args);

  /** Starts the built CLI. Options: `model`, `env`, `input` for its standard input, and `onEnd` outside a test. */
  function start(args, options = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env: env(options) });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.stdin.on("error", () => {}).end(options.input ?? "");
    const done = new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
    (options.onEnd ?? onTestFinished)(async () => {
      child.kill("SIGKILL");
      await done;
    });
    return { child, output, done };
  }

  const logs = () =>
    fs
      .readdirSync(home, { recursive: true, encoding: "utf8" })
      .filter((path) => path.startsWith("threads") && path.endsWith(".jsonl"))
      .map((path) => join(home, path))
      .sort();

  return {
    root,
    home,
    userFolder,
    env,
    git,
    start,
    /** Runs the built CLI to its end: `{ status, stdout, stderr }`. */
    run: (args, options?) => start(args, options).done,
    /** Starts the built product in this process, as a library: `{ host, workspace }`. */
    async open(options = {}) {
      const saved = { HOME: process.env.HOME, USERPROFILE: process.env.USERPROFILE };
      Object.assign(process.env, { HOME: userFolder, USERPROFILE: userFolder });
      const { startSleepyCode } = createRequire(import.meta.url)(join(REPO, "dist/library.cjs"));
      const starting = startSleepyCode({ env: env(options), services: options.services });
      Object.assign(process.env, saved);
      const host = await starting;
      onEnd(() => host.dispose());
      return { host, workspace: await host.openWorkspace(root, { flags: options.flags }) };
    },
    path: (path) => join(root, path),
    write: (more) => writeFiles(root, more),
    writeHome: (more) => writeFiles(home, more),
    read: (path) => fs.readFileSync(join(root, path), "utf8"),
    bytes: (path) => fs.readFileSync(join(root, path)),
    has: (path) => fs.existsSync(join(root, path)),
    /** The paths of the thread logs, oldest first. */
    logs,
    /** The events of the newest thread, or those of one type. */
    events: (type?) =>
      fs
        .readFileSync(logs().at(-1), "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line))
        .filter((event) => !type || event.type === type),
  };
}
