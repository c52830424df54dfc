import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scriptedModel } from "../../../support/model-server.ts";
import { needs } from "../../../support/programs.ts";
import { pathOf } from "../../../support/program-paths.ts";
import { tempFolder } from "../../../support/project.ts";
import { withTasks } from "../scheduler/support.ts";

const linux = process.platform === "linux";
const ODD = "a \"b\" $HOME 100% <é> & 'c'";
const TASK = { cron: "0 0 3 * * 1-5", timezone: "Europe/Berlin" };

async function exported(target, name) {
  const { project, env } = await withTasks({ nightly: TASK }, { [`${linux ? ODD : "odd"}/x`]: "" }, { git: false });
  const path = join(tempFolder(), name);
  const dir = ["github", "kubernetes"].includes(target) ? [] : ["--dir", project.path(linux ? ODD : "odd")];
  const run = await project.run(["tasks", "export", target, "--out", path, ...dir], {
    env,
    model: await scriptedModel(),
  });
  expect(run.status, run.stderr).toBe(0);
  const text = fs.readFileSync(path, "utf8");
  expect(text).not.toContain("not-a-real-key");
  return { path, text, project, advice: run.stderr };
}

test.runIf(linux)("systemd accepts the unit, and a key that only the shell has is warned of", async () => {
  needs("systemd-analyze");
  const { path, text, advice } = await exported("systemd", "sleepycode-tasks.service");
  expect(
    execFileSync("sh", ["-c", 'systemd-analyze verify --man=no "$0" 2>&1', path], { encoding: "utf8" }),
  ).not.toContain("sleepycode-tasks");
  expect(text).toContain('a \\"b\\" $$HOME 100%% <é>');
  expect(advice).toMatch(/OPENAI_API_KEY cannot be read in the background/);
});

test.runIf(linux)("the launchd agent and the Windows task are well-formed, and keep an odd path whole", async () => {
  needs("xmllint");
  const read = (path, query) =>
    execFileSync("xmllint", ["--nonet", "--xpath", `string(${query})`, path], { encoding: "utf8" }).trimEnd();
  const agent = await exported("launchd", "a.plist");
  expect(read(agent.path, "//array/string[last()]")).toBe(agent.project.path(ODD));
  const encoded = read((await exported("windows", "a.xml")).path, '//*[local-name()="Arguments"]')
    .split(" ")
    .at(-1);
  expect(Buffer.from(encoded, "base64").toString("utf16le")).toContain(`${ODD.replaceAll("'", "''")}' | Out-Null`);
});

test.runIf(linux)("actionlint accepts the workflow", async () => {
  needs("actionlint");
  const { path, text } = await exported("github", "nightly.yml");
  expect(
    execFileSync(pathOf("actionlint"), [path], {
      encoding: "utf8",
    }),
  ).toBe("");
  expect(parse(text).on.schedule).toEqual([{ cron: "0 3 * * 1-5", timezone: "Europe/Berlin" }]);
});

test("the CronJob keeps the schedule and forbids overlap", async () => {
  expect(parse((await exported("kubernetes", "job.yaml")).text).spec).toMatchObject({
    schedule: "0 3 * * 1-5",
    timeZone: "Europe/Berlin",
    concurrencyPolicy: "Forbid",
  });
});

test.runIf(linux)("enable installs and starts the service, and disable removes it", async () => {
  const { project, env, tasks, said } = await withTasks({ nightly: TASK }, {}, { git: false });
  const unit = join(project.userFolder, ".config/systemd/user/sleepycode-tasks.service");
  expect([(await tasks(["enable"])).status, fs.existsSync(unit)]).toEqual([2, false]);
  expect((await tasks(["enable", "-y"])).stdout).toMatch(/are on[\s\S]*background tasks have no model/);
  expect([fs.existsSync(unit), said()]).toEqual([
    true,
    expect.stringContaining("systemctl --user enable sleepycode-tasks"),
  ]);
  const tested = await project.run(["tasks", "test", "nightly"], {
    model: await scriptedModel(),
    env: { ...env, OPENAI_API_KEY: "only-in-the-shell" },
  });
  expect(tested.stdout).toMatch(/warning +Background .*OPENAI_API_KEY cannot be read/);
  fs.writeFileSync(join(project.userFolder, "bin/systemctl"), "#!/bin/sh\nexit 1\n");
  expect([(await tasks(["enable", "-y"])).status, fs.existsSync(unit)]).toEqual([1, true]);
  await tasks(["disable"]);
  expect(fs.existsSync(unit)).toBe(false);
});
