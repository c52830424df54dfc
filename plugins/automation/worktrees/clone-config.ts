// A clone starts with a copy of the user's git configuration, so that identity, filters and remotes work as usual.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { holds } from "#kernel/api";
import type { Git, GitOptions } from "#kernel/contracts/git";
import type { Repository } from "./repository.ts";

/** These describe the user's git folder itself, or would lead back into it. */
const NOT_COPIED =
  /^(?:core\.(?:repositoryformatversion|bare|worktree|logallrefupdates)$|extensions\.(?!partialclone$)|include(?:if)?\.|lfs\.storage$)/;
const REMOTE_URL = /^remote\..+\.(?:push)?url$/;
/** No maintenance outlives the run, and the index stays in one file, which git can read from another git folder. */
const OWN_SETTINGS: Setting[] = [
  { key: "gc.auto", value: "0" },
  { key: "maintenance.auto", value: "false" },
  { key: "core.fsmonitor", value: "" },
  { key: "core.splitindex", value: "false" },
];

interface Setting {
  key: string;
  value: string;
}

async function settingsOf(git: Git, options?: GitOptions): Promise<(Setting & { origin: string })[]> {
  const { fields } = await git.run(["config", "--list", "--show-origin", "-z"], options);
  return fields.flatMap((field, index) => {
    if (index % 2 === 0) return [];
    const [key = "", ...lines] = field.split("\n");
    return { origin: fields[index - 1] ?? "", key, value: lines.length ? lines.join("\n") : "true" };
  });
}

/** The folder that a remote's URL points to, if it is on this machine. */
function folderOf(url: string, top: string): string | undefined {
  if (/^[^/\\]{2,}:/.test(url) && !url.startsWith("file:")) return undefined;
  try {
    return realpathSync.native(url.startsWith("file:") ? fileURLToPath(url) : resolve(top, url));
  } catch {
    return undefined;
  }
}

function textOf({ key, value }: Setting): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [section, ...rest] = key.split(".");
  const name = rest.pop();
  return `[${section}${rest.length ? ` ${quoted(rest.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`;
}

/** The text to add to the configuration of the new repository that `clone` selects. */
export async function configFor(git: Git, { top, commonFolder }: Repository, clone: GitOptions): Promise<string> {
  // What remains is the repository's own, and what an `includeIf` gives to the user's folder only.
  const shared = new Set((await settingsOf(git, clone)).map(({ origin }) => origin));
  const copied = (await settingsOf(git))
    .filter(({ origin, key }) => !shared.has(origin) && !NOT_COPIED.test(key))
    .flatMap(({ key, value }): Setting[] => {
      const folder = REMOTE_URL.test(key) ? folderOf(value, top) : undefined;
      if (!folder) return [{ key, value }];
      const isUsers = [top, commonFolder].includes(folder) || holds(folder, commonFolder);
      return isUsers ? [] : [{ key, value: value.startsWith("file:") ? value : folder }];
    });
  return [...copied, ...OWN_SETTINGS].map(textOf).join("");
}
