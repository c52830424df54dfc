import fs from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempProject, writeFiles } from "../../../support/project.ts";

const LIST = Array.from({ length: 20 }, (_, index) => `item ${index + 1}\n`).join("");

async function setUp(options = {}) {
  const files = { "list.txt": LIST, "gone.txt": "gone\n", "old.txt": "moved\n".repeat(9), ".gitignore": "*.local\n" };
  const project = tempProject(files, { git: true });
  const worktrees = await (await project.open()).workspace.get("worktrees");
  return { project, worktrees, ...(await worktrees.create("job", options)) };
}

const textsOf = ({ files }) =>
  Object.fromEntries(files.map(({ path, before, after }) => [path, [before?.toString(), after?.toString()]]));

test.each([false, true])(
  "the preview is what the merge then does, and changes nothing (isolated: %s)",
  async (isolated) => {
    const { project, worktrees, folder } = await setUp({ isolated });
    const git = (...args) =>
      execFileSync("git", ["--no-optional-locks", "-c", "user.name=A", "-c", "user.email=a@b", ...args], {
        cwd: folder,
        encoding: "utf8",
      });
    expect(await worktrees.preview("job")).toMatchObject({ files: [], refusal: undefined });
    writeFiles(folder, { "committed.txt": "c\n", "both.txt": "same\n" });
    git("add", ".");
    git("commit", "-m", "Work");
    writeFiles(folder, { "staged.txt": "first\n" });
    git("add", ".");
    writeFiles(folder, {
      "staged.txt": "second\n",
      "list.txt": LIST.replace("item 2\n", "theirs\n"),
      "new é.txt": "",
      "x.local": "ignored\n",
    });
    fs.rmSync(join(folder, "gone.txt"));
    fs.renameSync(join(folder, "old.txt"), join(folder, "moved.txt"));
    // The base moves on, in the same file too.
    const ours = LIST.replace("item 19\n", "ours\n");
    project.write({ "list.txt": ours, "later.txt": "later\n", "both.txt": "same\n" });
    project.git("add", ".");
    project.git("commit", "-m", "Later");

    const state = () => [
      ...[["status", "--porcelain"], ["ls-files", "--stage"], ["for-each-ref"], ["count-objects"]].map((args) =>
        git(...args),
      ),
      ...["for-each-ref", "count-objects"].map((command) => project.git(command)),
    ];
    const before = state();
    const preview = await worktrees.preview("job");
    expect(state()).toEqual(before);
    expect(textsOf(preview)).toEqual({
      "committed.txt": [undefined, "c\n"],
      "gone.txt": ["gone\n", undefined],
      "list.txt": [ours, ours.replace("item 2\n", "theirs\n")],
      "moved.txt": ["moved\n".repeat(9), "moved\n".repeat(9)],
      "new é.txt": [undefined, ""],
      "staged.txt": [undefined, "second\n"],
    });
    expect(preview.refusal).toBeUndefined();

    await worktrees.commitAll("job", "The rest");
    const { files } = await worktrees.merge("job");
    expect(files).toEqual(
      preview.files.flatMap(({ path, movedFrom }) => [path, ...(movedFrom ? [movedFrom] : [])]).sort(),
    );
    for (const { path, after } of preview.files)
      expect(project.has(path) ? project.read(path) : undefined).toBe(after?.toString());
    expect((await worktrees.preview("job")).files).toEqual([]);
  },
);

test("a conflict is reported, with the worktree's own changes", async () => {
  const { project, worktrees, folder } = await setUp();
  writeFiles(folder, { "gone.txt": "theirs\n" });
  project.write({ "gone.txt": "ours\n" });
  project.git("commit", "-am", "Ours");
  const preview = await worktrees.preview("job");
  expect(textsOf(preview)).toEqual({ "gone.txt": ["gone\n", "theirs\n"] });
  await worktrees.commitAll("job", "Theirs");
  expect(preview.refusal.code).toBe("worktree.conflict");
  await expect(worktrees.merge("job")).rejects.toMatchObject({ code: "worktree.conflict" });
});

test("a new credential file is left out and reported, and a large file is listed without its contents", async () => {
  const { worktrees, folder } = await setUp();
  writeFiles(folder, { ".env": "TOKEN=1\n", "large.txt": "x".repeat(3e6) });
  const { files, refusal } = await worktrees.preview("job");
  expect(files).toMatchObject([{ path: "large.txt", withheld: "large", after: Buffer.alloc(0) }]);
  expect(refusal).toMatchObject({ code: "worktree.unsaved", problem: expect.stringContaining(".env") });
});
