import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { holds } from "#kernel/api";
import { CHANNELS_FOLDER } from "#kernel/contracts/channels";
import { GIT_SETTINGS } from "#kernel/contracts/tools";
import type { Caches } from "./caches.ts";
import { repositoryOf, withNested } from "./git-folders.ts";
import { existing, isFolder, type Places } from "./places.ts";

/** The paths exist, and have their links resolved. Of two rules for a file, the one with the longer path applies. */
export interface FileRules extends Pick<Caches, "standIns"> {
  allowWrite: string[];
  denyWrite: string[];
  denyRead: string[];
  gitFolders: string[];
}

interface Choices {
  writable: string[];
  /** The workspace's configuration, beside what is known by its name. */
  readOnly: string[];
  /** The part of it that the user has allowed this command to change. */
  approved: string[];
  caches: Caches;
}

const CONFIGURATION = [".sleepycode", ".sleepycodeignore", ".mcp.json", ".vscode", ".cursor", ".claude", ".idea"];
/** Each of these can make git run a program later, outside the sandbox. */
const IN_GIT = ["hooks", "config", "config.worktree", "commondir", "gitdir"];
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
  ".local/share/keyrings",
  ".mozilla",
  ".config/google-chrome",
  ".config/chromium",
];

export const credentialsOf = ({ home, userFolder }: Places): string[] => [
  join(home, "credentials.json"),
  join(home, CHANNELS_FOLDER),
  ...CREDENTIALS.map((name) => join(userFolder, name)),
];

/**
 * For a missing path, bubblewrap would put a placeholder file in the workspace, which breaks `git add .`. So the two
 * that matter most are made as empty folders, which git does not see.
 */
export function fileRules(places: Places, { writable, readOnly, approved, caches }: Choices): FileRules {
  const { root, configRoot, home, productRoot, userFolder, temporary } = places;
  const repository = repositoryOf(places);
  for (const folder of [join(root, ".sleepycode"), ...repository.map((git) => join(git, "hooks"))])
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  // A folder that is made after the command has started would not be hidden.
  mkdirSync(join(home, CHANNELS_FOLDER), { recursive: true, mode: 0o700 });

  const expand = (path: string): string =>
    resolve(
      root,
      path.replace(/^~(?=\/|$)/, () => userFolder),
    );
  const further = writable.map(expand);
  // A command could have replaced such a path with a link to anywhere.
  const mayBeRedirected = (path: string): boolean =>
    existing([path])[0] !== path && [root, ...temporary, ...further].some((each) => each !== path && holds(each, path));
  const chosen = existing([root, ...repository, ...further.filter((path) => !mayBeRedirected(path))]);
  const gitFolders = repository.flatMap((git) => withNested(git));
  const configuration = [
    ...CONFIGURATION.map((name) => join(root, name)),
    // Git's folder has its own rules.
    ...readOnly.filter((path) => !repository.some((git) => holds(git, path) && path !== git)),
    ...(isFolder(join(root, ".git")) ? [] : [join(root, ".git")]),
    ...gitFolders.flatMap((folder) => IN_GIT.map((name) => join(folder, name))),
  ];
  const unlocked = approved.flatMap((path) =>
    path === GIT_SETTINGS ? gitFolders.map((folder) => join(folder, "config")) : [path],
  );
  const denyWrite = [
    ...existing(configuration).filter((path) => !unlocked.some((each) => holds(path, each) || holds(each, path))),
    ...existing([home, productRoot]).filter((folder) => folder !== root),
    // These are not temporary files, even if they are in a temporary folder.
    ...existing([userFolder, configRoot]).filter(
      (folder) => !temporary.includes(folder) && !chosen.some((each) => holds(each, folder)),
    ),
  ];
  return {
    allowWrite: [...new Set([...chosen, ...temporary, ...existing(caches.folders)])],
    denyWrite: [...new Set(denyWrite)],
    denyRead: existing(credentialsOf(places)),
    standIns: caches.standIns,
    gitFolders,
  };
}

export function isWritable(
  path: string,
  { allowWrite, denyWrite }: Pick<FileRules, "allowWrite" | "denyWrite">,
): boolean {
  const longest = (rules: string[]): number =>
    Math.max(-1, ...rules.filter((rule) => holds(rule, path)).map(({ length }) => length));
  return longest(allowWrite) > longest(denyWrite);
}
