import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { treeOf } from "../../safety/checkpoints/agent.ts";

async function resultsOf(project, flags, ...steps) {
  const model = await scriptedModel(steps);
  const run = await project.run([...flags, "Go"], { model });
  return Object.assign(model.toolResults(), { status: run.status });
}

test("reads need no approval, run nothing that the repository configures, write nothing and show no credential", async () => {
  const project = tempProject(
    {
      "a.txt": "old\n",
      ".env": "KEY=first-secret\n",
      "dir/.env": "first-secret\n",
      ".gitattributes": "* filter=a=b diff=x\n",
    },
    { git: true },
  );
  const marker = join(project.userFolder, "ran");
  const program = `touch '${marker}'; cat`;
  for (const key of ["filter.a=b.clean", "diff.x.textconv", "diff.external", "core.fsmonitor", "core.pager"])
    project.git("config", key, program);
  project.git("config", "filter.a=b.required", "true");
  project.write({ "a.txt": "new\n", ".env": "KEY=other-secret\n", "dir/.env": "other-secret\n" });
  const before = treeOf(project.root, { git: true });
  const results = await resultsOf(
    project,
    [],
    call("git_status"),
    call("git_diff"),
    call("git_log", { limit: 1 }),
    call("git_branch"),
    call("git_diff", { path: ".env" }),
    call("git_diff", { ref: "HEAD:.env" }),
    call("git_diff", { ref: project.git("rev-parse", "HEAD:.env").trim() }),
    call("git_log", { ref: "--output=made" }),
    call("git_diff", { ref: "HEAD", path: "dir" }),
  );
  expect(results.status).toBe(0);
  expect(results[0]).toMatch(/## main[^]* M a.txt/);
  expect(results[1]).toMatch(/-old\n\+new[^]*Protected files not shown: .env, dir\/.env/);
  expect(results[2]).toMatch(/Test:.* Start/);
  expect(results[3]).toMatch(/\* main/);
  expect(results[4]).toMatch(/credential file/);
  expect(results[7]).toMatch(/not the name of a branch/);
  expect(results.join()).not.toContain("-secret");
  expect(fs.existsSync(marker)).toBe(false);
  expect(treeOf(project.root, { git: true })).toEqual(before);
});

test("git_commit takes the named files alone, and never a credential file", async () => {
  const project = tempProject({ "a.txt": "a\n", "gone.txt": "x\n", "theirs.txt": "t\n" }, { git: true });
  project.write({ "a.txt": "b\n", "[new].txt": "n\n", "theirs.txt": "staged\n", ".env": "KEY=1\n" });
  fs.rmSync(project.path("gone.txt"));
  project.git("add", "theirs.txt");
  const message = "It's $(touch made) done";
  const results = await resultsOf(
    project,
    ["-y"],
    call("git_commit", { message, files: ["."] }),
    call("git_commit", { message, files: ["a.txt", "[new].txt", "gone.txt"] }),
  );
  expect(results[0]).toMatch(/protected files: .env/);
  expect(project.git("show", "--name-only", "--format=%s")).toBe(`${message}\n\n[new].txt\na.txt\ngone.txt\n`);
  expect(project.git("status", "--porcelain")).toBe("M  theirs.txt\n?? .env\n");
});

test("a branch is made and pushed; the push is R4, and waits for approval even when allowed by a rule", async () => {
  const project = tempProject(
    { "a.txt": "a\n" },
    { git: true, home: { "settings.json": { permissions: { allow: ["git_branch", "git_push"] } } } },
  );
  const remote = join(project.userFolder, "remote.git");
  project.git("init", "-q", "--bare", remote);
  project.git("remote", "add", "origin", remote);
  const model = await scriptedModel([
    call("git_branch", { action: "create", name: "feature" }),
    call("git_push", { branch: "+main" }),
    call("git_push", { remote: "elsewhere" }),
    call("git_push"),
  ]);
  expect((await project.run(["Go"], { model })).status).toBe(3);
  expect(model.toolResults().slice(1)).toEqual([
    expect.stringMatching(/not the name/),
    expect.stringMatching(/The remotes are: origin/),
  ]);
  expect(project.events("approval-request")).toMatchObject([{ tool: "git_push", risk: "R4" }]);
  expect(project.git("ls-remote", "origin")).toBe("");
  await project.run(["approve"], { model });
  expect(project.git("ls-remote", "origin")).toMatch(/refs\/heads\/feature\n$/);
});

test("a push from a detached HEAD says that there is no branch", async () => {
  const project = tempProject({ "a.txt": "a\n" }, { git: true });
  project.git("checkout", "-q", "--detach");
  expect([...(await resultsOf(project, [], call("git_push")))]).toEqual([expect.stringMatching(/HEAD is detached/)]);
});

test("outside a repository the model is told so", async () => {
  expect([...(await resultsOf(tempProject(), [], call("git_status"), call("git_diff")))]).toEqual([
    expect.stringMatching(/not a git repository/),
    expect.stringMatching(/not a git repository/),
  ]);
});
