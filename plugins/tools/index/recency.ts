import { readFileSync } from "node:fs";
import { join } from "node:path";
import { saveFile } from "#kernel/api";
import { GIT } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";

/** How much each file has been worked on lately: 1 for being the only file of the last commit. */
export type Activity = Map<string, number>;

const FILE = "activity-1.json";
const COMMITS = 500;
const HALF_LIFE_COMMITS = 200;
/** A commit of more files is a bulk change, which says little about any of them. */
const MAX_COMMIT_FILES = 30;

export function storedActivity(folder: string): Activity {
  try {
    return new Map(JSON.parse(readFileSync(join(folder, FILE), "utf8")) as [string, number][]);
  } catch {
    return new Map();
  }
}

/** Empty outside a git repository. */
export async function readActivity(workspace: Workspace, signal: AbortSignal): Promise<Activity> {
  const args = ["log", `-${COMMITS}`, "--no-merges", "--no-renames", "--no-show-signature", "--relative"];
  const log = await workspace
    .find(GIT)
    .then((git) => git?.read([...args, "--name-only", "-z", "--format=%x01"], { signal }))
    .catch(() => undefined);
  const activity: Activity = new Map();
  for (const [age, commit] of (log?.text ?? "").split("\x01").slice(1).entries()) {
    const paths = commit.split(/\0\n?/).filter(Boolean);
    const share = 0.5 ** (age / HALF_LIFE_COMMITS) / Math.sqrt(paths.length);
    if (paths.length <= MAX_COMMIT_FILES)
      for (const path of paths) activity.set(path, (activity.get(path) ?? 0) + share);
  }
  return activity;
}

export function saveActivity(folder: string, activity: Activity): Promise<void> {
  return saveFile(join(folder, FILE), JSON.stringify([...activity]));
}
