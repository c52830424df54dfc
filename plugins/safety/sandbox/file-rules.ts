import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { holds, ifPresent } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";

export interface FileRules {
  allowWrite: string[];
  denyWrite: string[];
  denyRead: string[];
}

const CONFIGURATION = [".sleepycode", ".sleepycodeignore", ".mcp.json", ".vscode", ".cursor", ".claude", ".idea"];
/** Each of these can make git run a program later, outside the sandbox. */
const IN_GIT = ["hooks", "config", "config.worktree", "commondir"];
const CREDENTIALS = [
  ".ssh",
  ".aws",
  ".azure",
  ".gnupg",
  ".kube",
  ".netrc",
  ".git-credentials",
  ".password-store",
  ".docker/config.json",
  ".config/gcloud",
  ".config/gh",
  ".config/git/credentials",
  ".pypirc",
  ".vault-token",
  ".codex/auth.json",
  ".claude/.credentials.json",
];
const MAX_GIT_DEPTH = 4;

const isFolder = (path: string): boolean => ifPresent(() => statSync(path))?.isDirectory() ?? false;
const entriesOf = (folder: string): string[] =>
  isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
const existing = (paths: string[]): string[] => [
  ...new Set(paths.filter(existsSync).map((path) => realpathSync(path))),
];

/** A git folder, with those of its worktrees and submodules. */
function gitFolders(folder: string, depth = 0): string[] {
  if (depth > MAX_GIT_DEPTH) return [];
  if (!existsSync(join(folder, "HEAD"))) return entriesOf(folder).flatMap((entry) => gitFolders(entry, depth + 1));
  return [folder, ...["modules", "worktrees"].flatMap((name) => gitFolders(join(folder, name), depth))];
}

/** The git folder of the isolated clone that `folder` is in. Unlike a worktree's, it is in the SleepyCode home folder and has its own objects. */
function cloneGitFolder(folder: string, home: string): string | undefined {
  const [worktrees] = existing([join(home, "worktrees")]);
  if (!worktrees || !holds(worktrees, folder)) return undefined;
  // The link is at the top of the checkout. One further down could have been written by a command.
  const top = join(worktrees, ...relative(worktrees, folder).split(sep).slice(0, 2));
  if (isFolder(join(top, ".git"))) return undefined;
  const link = ifPresent(() => readFileSync(join(top, ".git"), "utf8").replace("gitdir:", "").trim());
  const [git] = existing(link ? [resolve(top, link)] : []);
  return git && holds(dirname(top), git) && isFolder(join(git, "objects")) ? git : undefined;
}

/** All of `folder` except the writable folders inside it. */
function allBut(folder: string, writable: string[]): string[] {
  if (writable.includes(folder)) return [];
  if (!writable.some((each) => holds(folder, each))) return [folder];
  return entriesOf(folder).flatMap((entry) => allBut(entry, writable));
}

/**
 * Lists only paths that exist. For a missing one the library would put a placeholder file in the workspace, which
 * breaks `git add .`; the two that matter most are made as empty folders, which git does not see.
 */
export function fileRules(
  { env, home, productRoot }: Host,
  { root, configRoot }: Workspace,
  further: string[],
  readOnly: string[],
): FileRules {
  const userFolder = env.HOME ?? homedir();
  const clone = cloneGitFolder(root, home);
  const git = clone ?? join(configRoot, ".git");
  for (const folder of [join(root, ".sleepycode"), ...(isFolder(git) ? [join(git, "hooks")] : [])])
    if (!existsSync(folder)) mkdirSync(folder);

  const chosen = existing([
    root,
    ...(isFolder(git) ? [git] : []),
    ...further.map((path) =>
      resolve(
        root,
        path.replace(/^~(?=\/|$)/, () => userFolder),
      ),
    ),
  ]);
  const temporary = existing(["/tmp", env.TMPDIR ?? tmpdir()]);
  const [ours, users] = [existing([home, productRoot]), existing([userFolder, configRoot])];
  const denyWrite = [
    ...CONFIGURATION.map((name) => join(root, name)),
    // What lies in a read-only folder needs no mount of its own, and git's folder has its rules below.
    ...readOnly.filter((path) => ![git, ...readOnly].some((other) => other !== path && holds(other, path))),
    ...(isFolder(join(root, ".git")) ? [] : [join(root, ".git")]),
    ...gitFolders(git).flatMap((folder) => IN_GIT.map((name) => join(folder, name))),
    ...ours.flatMap((folder) => allBut(folder, [root, ...(clone ? [clone] : [])])),
    ...users
      .filter((folder) => temporary.some((each) => holds(each, folder)))
      .flatMap((folder) => allBut(folder, [...chosen, ...temporary])),
    // The library opens these for another product.
    ...[".claude/debug", ".npm/_logs"]
      .map((name) => join(userFolder, name))
      .filter((path) => !chosen.some((each) => holds(each, path))),
  ];
  return {
    allowWrite: [...chosen, ...temporary],
    denyWrite: existing(denyWrite),
    denyRead: existing([join(home, "credentials.json"), ...CREDENTIALS.map((name) => join(userFolder, name))]),
  };
}
