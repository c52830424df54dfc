// Each way to install, from a copy of the working tree. Dependencies come from npm's configured registry or cache.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import spawn from "cross-spawn";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../support/model-server.ts";
import { pathOf } from "../support/program-paths.ts";
import { REPO, tempFolder, tempProject, writeFiles } from "../support/project.ts";
import { startSite } from "../support/site.ts";

/** Unlike a synchronous call, this lets the scripted model answer meanwhile. */
const exec = promisify((program, args, options, done) => {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  child.on("error", done).on("close", (status) => done(null, { status, ...output }));
});

async function npm(cwd, ...args) {
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name),
  );
  const run = await exec("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], {
    cwd,
    env: Object.fromEntries(env),
  });
  expect(run.status, run.stderr).toBe(0);
  return run.stdout.trim();
}

/**
 * For a clone that tests how npm installs, not how the product builds. npm still has to install a build tool and run the
 * build script, which then copies the dist that is being tested.
 */
function replaceBuild(clone) {
  const manifest = JSON.parse(fs.readFileSync(join(clone, "package.json"), "utf8"));
  writeFiles(clone, {
    "copy-dist.cjs": `require("fs").cpSync(${JSON.stringify(join(REPO, "dist"))}, "dist", { recursive: true });`,
    "package.json": {
      ...manifest,
      scripts: { ...manifest.scripts, build: "rollup --version && node copy-dist.cjs" },
      devDependencies: { rollup: manifest.devDependencies.rollup },
    },
  });
}

function freshClone(change?) {
  const clone = tempFolder();
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  for (const path of git(REPO, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"))
    if (path && fs.existsSync(join(REPO, path))) fs.cpSync(join(REPO, path), join(clone, path));
  change?.(clone);
  git(clone, "init", "-q");
  git(clone, "add", ".");
  git(clone, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Copy");
  return clone;
}

/** Search, index and browser each need files that lie outside the bundle, and reading a web page needs all of its libraries in it. */
async function expectWorkingCommand(prefix) {
  const project = tempProject({ "notes.py": "def needle(): pass\n", "page.html": "<h1>Haystack</h1>" });
  const withBrowser = Boolean(process.env.REQUIRE_TEST_PROGRAMS || pathOf("chromium"));
  const site = await startSite({ "/": "<h1>Thimble</h1>" });
  const model = await scriptedModel([
    call("search_text", { pattern: "needle" }),
    call("search_symbols", { query: "needle" }),
    ...(withBrowser ? [call("browser_navigate", { url: "page.html" })] : []),
    say("Found it."),
  ]);
  const command = join(prefix, process.platform === "win32" ? "sleepycode.cmd" : "bin/sleepycode");
  const run = await exec(command, ["-y", `Find the needle in @url:${site.url}/`], {
    cwd: project.root,
    env: project.env({ model }),
  });
  expect(run, run.stderr).toMatchObject({ status: 0, stdout: "Found it.\n" });
  expect(model.toolResults()).toEqual(
    ["notes.py", "notes.py", ...(withBrowser ? ["Haystack"] : [])].map((text) => expect.stringContaining(text)),
  );
  expect(JSON.stringify(model.requests[0].messages)).toContain("# Thimble");
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/sleepycode");
  expect(fs.readFileSync(join(installed, "dist/THIRD-PARTY-LICENSES.txt"), "utf8")).toMatch(/^preact .*^tsyringe /ms);
}

test("a fresh clone installs and starts, and its tarball runs once the clone is gone", async () => {
  const [clone, prefix, shelf] = [freshClone(), tempFolder(), tempFolder()];
  await npm(clone, "install");
  const started = await exec("npm", ["start", "--silent", "--", "Say hello"], { cwd: clone, env: tempProject().env() });
  expect(started.status).toBe(2);
  expect(started.stderr).toContain("sleepycode login");

  const tarball = (await npm(clone, "pack", "--pack-destination", shelf)).split("\n").at(-1);
  fs.rmSync(clone, { recursive: true });
  await npm(shelf, "install", "-g", "--prefix", prefix, join(shelf, tarball));
  await expectWorkingCommand(prefix);
});

test.each([[["--install-links"]], [[]]])("a git URL installs globally with the flags %j", async (flags) => {
  const [clone, prefix] = [freshClone(replaceBuild), tempFolder()];
  await npm(tempFolder(), "install", "-g", "--prefix", prefix, ...flags, `git+${pathToFileURL(clone).href}`);
  fs.rmSync(clone, { recursive: true });
  await expectWorkingCommand(prefix);
});
