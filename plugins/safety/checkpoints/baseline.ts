// Git runs against a private git folder that has a copy of the index. So the user's repository is only read,
// its configured programs never run, and a command that commits, stashes or checks out cannot move the baseline.
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { contentHash, ifPresent, SleepyError } from "#kernel/api";
import type { Git, GitOutput } from "#kernel/contracts/git";
import { isFromThisBoot, readCache, writeCache } from "./caches.ts";
import { entryAt, signatureOf, type Store } from "./store.ts";

/** Left out even where no .gitignore says so, unless git tracks them. */
export const REBUILT_FOLDERS = ["node_modules", ".venv", "__pycache__"];
const ALWAYS_IGNORED = [...REBUILT_FOLDERS.map((name) => `${name}/`), ".sleepycode-*.tmp"];
const VERSION = 2;
const INDEX_FILE = /^(?:index|sharedindex\.\w+)$/;
const HARMLESS_SETTINGS = /^\s*(?:filemode|symlinks|ignorecase|precomposeunicode|excludesfile)\s*=.*$/gim;
/** A nested repository can be deleted with its blobs, so one with up to this many files is copied. */
const SMALL_REPOSITORY = 2000;
/** More changed files than this suggest an index that is out of date, as after copying a repository. */
const STALE_INDEX_CHANGES = 200;

export interface Baseline {
  /** Missing in version 1, which has no manifest to check its files against. */
  version?: number;
  /** From the workspace root: empty, or ending with a slash. */
  prefix: string;
  gitFolder: string;
  workTree: string;
  /** The real repository's, if there is one. */
  objects?: string;
  hasModes: boolean;
  /** Tracked files whose changes git would not report, or whose bytes it could not restore. */
  copied: string[];
  submodules: string[];
}

interface Repository {
  workTree: string;
  own: string;
  common: string;
}

const textOf = (path: string): string => ifPresent(() => fs.readFileSync(path, "utf8")) ?? "";

const manifestIn = (gitFolder: string): string => join(gitFolder, "manifest");
/** The file that contains the output of `git ls-files -z -v --stage`, after a NUL. */
export const listingOf = ({ gitFolder }: Baseline): string => join(gitFolder, "listing");
export const indexSignatureOf = ({ gitFolder }: Baseline): string =>
  `${gitFolder} ${signatureOf(entryAt(join(gitFolder, "index")))}`;

/** The paths in a listing whose entries begin with the pattern `start`. */
export function* pathsIn(listing: string, start = "."): Generator<string, undefined> {
  for (const [, path = ""] of listing.matchAll(new RegExp(`\\0${start}[^\\t]*\\t([^\\0]+)`, "g"))) yield path;
}

/** Changes when anything that git reads in the folder is written to or deleted. */
function stateOf(gitFolder: string): string {
  const indexes = (ifPresent(() => fs.readdirSync(gitFolder)) ?? []).filter((name) => INDEX_FILE.test(name)).sort();
  const files = ["HEAD", "config", "info/exclude", "info/attributes", "listing", ...indexes];
  return [
    ...files.map((name) => signatureOf(entryAt(join(gitFolder, name)))),
    ...["refs", "objects"].map((name) => entryAt(join(gitFolder, name))?.isDirectory()),
  ].join();
}

function intactIn(gitFolder: string): Baseline | undefined {
  const saved = readCache(manifestIn(gitFolder)) as { baseline: Baseline; state: string } | undefined;
  return saved?.state === stateOf(gitFolder) ? saved.baseline : undefined;
}

function repositoryAt(folder: string, orAbove: boolean): Repository | undefined {
  const dotGit = join(folder, ".git");
  const stats = ifPresent(() => fs.statSync(dotGit, { throwIfNoEntry: false }));
  if (!stats) return orAbove && dirname(folder) !== folder ? repositoryAt(dirname(folder), true) : undefined;
  const own = stats.isFile() ? resolve(folder, textOf(dotGit).replace("gitdir:", "").trim()) : dotGit;
  const common = resolve(own, textOf(join(own, "commondir")).trim());
  return entryAt(join(common, "objects")) && { workTree: folder, own, common };
}

export class Baselines {
  private readonly folder: string;

  constructor(
    private readonly store: Store,
    private readonly git: Git,
  ) {
    this.folder = join(store.own, "baselines");
  }

  /** `plain` ignores any repository, so that every file counts as untracked. */
  async at(prefix: string, plain = false): Promise<Baseline> {
    const root = resolve(this.store.root, prefix);
    const repository = plain ? undefined : repositoryAt(root, !prefix);
    const sources = repository
      ? [
          join(repository.own, "index"),
          ...["config", "info/exclude", "info/attributes"].map((name) => join(repository.common, name)),
        ]
      : [];
    const key = contentHash(`${VERSION} ${prefix}`, ...sources.map((path) => signatureOf(entryAt(path))));
    const gitFolder = join(this.folder, key);
    const saved = (): Baseline | undefined => (isFromThisBoot(manifestIn(gitFolder)) ? intactIn(gitFolder) : undefined);
    const found = saved();
    if (found) return found;

    this.store.makeFolder(this.folder);
    const draft = fs.mkdtempSync(join(this.folder, "draft-"));
    try {
      const made = await this.make(
        { version: VERSION, prefix, gitFolder: draft, workTree: root, hasModes: true, copied: [], submodules: [] },
        repository,
      );
      if (!made) return await this.at(prefix, true);
      const baseline = { ...made, gitFolder };
      this.writeManifest(baseline, draft);
      if (entryAt(gitFolder) && !saved()) fs.rmSync(gitFolder, { recursive: true, force: true });
      try {
        fs.renameSync(draft, gitFolder);
      } catch (error) {
        // Another thread may have made the same one.
        if (!entryAt(gitFolder)) throw error;
      }
      return baseline;
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }

  /** A baseline that was damaged during a command can be made again only while the repository's index is the same. */
  async repair({ version, prefix, gitFolder, objects }: Baseline): Promise<void> {
    if (!version || intactIn(gitFolder) || (await this.at(prefix, !objects)).gitFolder === gitFolder) return;
    throw new SleepyError({ code: "checkpoint.damaged", problem: `The files in ${gitFolder} are damaged.` });
  }

  /** The ignored files and folders, from the workspace root. What is inside an ignored folder is not listed. */
  async ignored(baseline: Baseline): Promise<string[]> {
    const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    return (await this.runGit(baseline, list)).fields.map((path) => baseline.prefix + path.replace(/\/$/, ""));
  }

  /** The files that may differ from the baseline, from the workspace root. Nested repositories end with a slash. */
  async possiblyChanged(baseline: Baseline, mayRefresh: boolean): Promise<string[]> {
    const untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
    const [others, changed] = await Promise.all([
      this.runGit(baseline, untracked),
      baseline.objects ? this.changed(baseline, mayRefresh) : [],
    ]);
    return [...changed, ...others.fields, ...baseline.copied, ...baseline.submodules].map(
      (path) => baseline.prefix + path,
    );
  }

  dropAllBut(kept: Baseline[]): void {
    for (const path of fs.readdirSync(this.folder).map((name) => join(this.folder, name)))
      if (!kept.some(({ gitFolder }) => gitFolder === path)) fs.rmSync(path, { recursive: true, force: true });
  }

  runGit({ prefix, gitFolder, workTree, objects }: Baseline, args: string[], input?: string): Promise<GitOutput> {
    const folder = join(this.store.root, prefix);
    // A command may have deleted the repository or its whole folder, so an empty folder is used instead.
    const [cwd, tree] = entryAt(folder)?.isDirectory()
      ? [folder, workTree]
      : [join(gitFolder, "refs"), join(gitFolder, "refs")];
    const env = {
      GIT_DIR: gitFolder,
      GIT_WORK_TREE: tree,
      ...(objects && entryAt(objects) && { GIT_OBJECT_DIRECTORY: objects }),
    };
    return this.git.run(args, { cwd, env, input });
  }

  private writeManifest(baseline: Baseline, folder = baseline.gitFolder): void {
    writeCache(this.store, manifestIn(folder), { baseline, state: stateOf(folder) });
  }

  /** A refresh of the index hides changes of permissions, so none may be made after a command. */
  private async changed(baseline: Baseline, mayRefresh: boolean): Promise<string[]> {
    const list = ["diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all"];
    const { fields } = await this.runGit(baseline, list);
    const mark = join(baseline.gitFolder, "refreshed");
    if (!mayRefresh || fields.length < STALE_INDEX_CHANGES || entryAt(mark)) return fields;
    fs.writeFileSync(mark, "");
    // It only saves work, and fails while another thread does the same.
    await this.runGit(baseline, ["update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh"]).catch(
      () => undefined,
    );
    this.writeManifest(baseline);
    return (await this.runGit(baseline, list)).fields;
  }

  /** Undefined when the repository is one above that tracks nothing here, and might ignore it all. */
  private async make(empty: Baseline, repository: Repository | undefined): Promise<Baseline | undefined> {
    const config = repository ? textOf(join(repository.common, "config")) : "";
    const info = (name: string): string => (repository ? textOf(join(repository.common, "info", name)) : "");
    const format = /^\s*objectformat\s*=.*$/im.exec(config)?.[0];
    for (const name of ["refs", "objects", "info"]) fs.mkdirSync(join(empty.gitFolder, name));
    for (const [name, lines] of Object.entries({
      HEAD: ["ref: refs/heads/none"],
      config: [
        "[core]",
        "repositoryformatversion = 1",
        "splitIndex = false",
        "trustctime = true",
        "checkStat = default",
        ...(config.match(HARMLESS_SETTINGS) ?? []),
        "[extensions]",
        format ?? "",
      ],
      "info/exclude": [...ALWAYS_IGNORED, info("exclude")],
      "info/attributes": [info("attributes")],
    }))
      fs.writeFileSync(join(empty.gitFolder, name), `${lines.join("\n")}\n`);
    if (!repository) return empty;

    for (const name of fs.readdirSync(repository.own).filter((each) => INDEX_FILE.test(each))) {
      // Git distrusts files that are as new as the index, so the copy must be as old as the original.
      const { atime, mtime, size } = fs.statSync(join(repository.own, name));
      this.store.added += size;
      fs.copyFileSync(join(repository.own, name), join(empty.gitFolder, name));
      fs.utimesSync(join(empty.gitFolder, name), atime, mtime);
    }
    const objects = join(repository.common, "objects");
    const baseline = {
      ...empty,
      workTree: repository.workTree,
      objects,
      hasModes: !/filemode\s*=\s*false/i.test(config),
    };
    const listing = `\0${(await this.runGit(baseline, ["ls-files", "-z", "-v", "--stage"])).text}`;
    if (listing.length === 1 && repository.workTree !== empty.workTree) return undefined;
    fs.writeFileSync(listingOf(baseline), listing);
    this.store.added += listing.length;
    const paths = (start: string): string[] => [...pathsIn(listing, start)];

    const copyAll = baseline.prefix && paths(".").length <= SMALL_REPOSITORY;
    const hasAttributes =
      listing.includes(".gitattributes\0") || info("attributes") || repository.workTree !== empty.workTree;
    const filtered = ["ls-files", "-z", "--", ".", ":(exclude,attr:!filter !ident !working-tree-encoding)"];
    const copied = copyAll
      ? paths(".")
      : [...paths("[^H]"), ...(hasAttributes ? (await this.runGit(baseline, filtered)).fields : [])];
    return {
      ...baseline,
      // A sparse checkout lists many files that are not there.
      copied: copied.filter((path) => entryAt(join(empty.workTree, path))),
      submodules: paths(". 160000").map((path) => `${path}/`),
    };
  }
}
