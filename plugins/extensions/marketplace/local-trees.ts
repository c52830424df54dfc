import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, sep } from "node:path";
import { SleepyError } from "#kernel/api";
import type { Git } from "#kernel/contracts/git";
import { type Entry, kindOfMode, MAX_BYTES, MAX_ENTRIES, type Tree } from "./tree.ts";

const CLONE_TIMEOUT_MS = 300_000;
const SKIPPED = new Set([".git", "node_modules", "__pycache__"]);

export function folderTree(folder: string): Tree {
  const entries: Entry[] = [];
  const visit = (prefix: string): void => {
    for (const name of fs.readdirSync(join(folder, prefix)).filter((each) => !SKIPPED.has(each))) {
      const path = prefix + name;
      const stats = fs.lstatSync(join(folder, path));
      if (stats.isDirectory()) visit(`${path}/`);
      else if (stats.isSymbolicLink()) entries.push({ path, kind: "link", size: 0 });
      else if (stats.isFile())
        entries.push({ path, kind: stats.mode & 0o100 ? "executable" : "file", size: stats.size });
      if (entries.length > MAX_ENTRIES)
        throw new SleepyError({
          code: "marketplace.too-large",
          problem: `${folder} contains more than ${MAX_ENTRIES} files.`,
          next: "Pass the skill's own folder.",
        });
    }
  };
  if (!fs.statSync(folder).isDirectory())
    throw new SleepyError({
      code: "usage.bad-source",
      problem: `${folder} is a file.`,
      next: "Pass a folder. If the file is an archive, unpack it first.",
    });
  visit("");
  return {
    source: folder,
    name: basename(folder),
    entries,
    read: async ({ path, kind }) =>
      kind === "link"
        ? Buffer.from(fs.readlinkSync(join(folder, path)).replaceAll(sep, "/"))
        : fs.readFileSync(join(folder, path)),
  };
}

/** A bare clone has no checkout, so no filter or hook of the repository's can run. */
export async function gitTree(url: string, ref: string | undefined, git: Git, given?: AbortSignal): Promise<Tree> {
  const cwd = fs.mkdtempSync(join(tmpdir(), "sleepycode-skill-"));
  const close = (): void => fs.rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  const signal = AbortSignal.any([AbortSignal.timeout(CLONE_TIMEOUT_MS), ...(given ? [given] : [])]);
  const options = { cwd, signal, env: { GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file", GIT_DIR: cwd } };
  try {
    await git.run(["init", "--quiet", "--bare"], options);
    await git.run(["fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref ?? "HEAD"], options);
    const commit = (await git.run(["rev-parse", "FETCH_HEAD^{commit}"], options)).text;
    const entries = (await git.run(["ls-tree", "-r", "-l", "-z", commit], options)).fields.map((field): Entry => {
      const [, mode = "", size, path = ""] = /^(\d+) \S+ \S+ +(\S+)\t(.*)$/s.exec(field) ?? [];
      return { path, kind: kindOfMode(mode), size: Math.min(Number(size) || 0, MAX_BYTES + 1) };
    });
    return {
      // The record of where a skill came from must not keep a password.
      source: url.replace(/^(https?:\/\/)[^/@]*@/, "$1") + (ref ? `#${ref}` : ""),
      name: basename(url).replace(/\.git$/, ""),
      commit,
      entries,
      read: async ({ path }) => (await git.run(["cat-file", "blob", `${commit}:${path}`], options)).bytes,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
