import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Git, GitOptions } from "#kernel/contracts/git";

export type Place = GitOptions & { cwd: string };

/** Git pairs only files that are in the index, so `work` gets a copy of it that has `untracked` too. The repository is not written. */
export async function withIntentToAdd<Result>(
  git: Git,
  untracked: string[],
  place: Place,
  work: (place: Place) => Promise<Result>,
): Promise<Result> {
  if (!untracked.length) return work(place);
  const { text } = await git.run(["rev-parse", "--git-path", "index", "--git-path", "objects"], place);
  const [index = "", objects = ""] = text.split("\n").map((path) => resolve(place.cwd, path));
  const folder = mkdtempSync(join(tmpdir(), "sleepycode-index-"));
  try {
    const env = {
      GIT_INDEX_FILE: join(folder, "index"),
      GIT_OBJECT_DIRECTORY: join(folder, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    };
    mkdirSync(env.GIT_OBJECT_DIRECTORY);
    // Git compares the time of the index with those of the files, to know which ones it must read again.
    cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git.read(["add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"], {
      ...place,
      env: { ...env, GIT_LITERAL_PATHSPECS: "1" },
      settings: { "core.splitIndex": "false" },
      input: untracked.join("\0"),
      // It skips a file that is outside a sparse checkout.
      accept: [1],
    });
    return await work({ ...place, env });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
