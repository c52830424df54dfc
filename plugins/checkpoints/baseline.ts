// Git is asked through a private git folder that holds a copy of the index. So the user's repository is only read,
// its configured programs never run, and a command that commits, stashes or checks out cannot move the baseline.
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { contentHash, ifPresent } from "#kernel/api";
import type { Git, GitOutput } from "#kernel/contracts/git";
import { entryAt, type Store } from "./store.ts";

/** Left out even where no .gitignore says so, unless git tracks them. */
const ALWAYS_IGNORED = ["node_modules/", ".venv/", "__pycache__/", ".sleepycode-*.tmp"];
const HARMLESS_SETTINGS = /^\s*(?:filemode|symlinks|ignorecase|precomposeunicode|excludesfile)\s*=.*$/gim;
/** A nested repository can be deleted with its blobs, so one with up to this many files is copied. */
const SMALL_REPOSITORY = 2000;
/** More changed files than this suggest an index that is out of date, as after copying a repository. */
const SUSPICIOUSLY_MANY = 200;

export interface Baseline {
  /** From the workspace root: empty, or ending with a slash. */
  prefix: string;
  gitFolder: string;
  workTree: string;
  /** The real repository's, if there is one. */
  objects?: string;
  hasModes: boolean;
  /** Tracked files whose changes git would not report, or whose bytes it could not give back. */
  copied: string[];
  submodules: string[];
}

interface Repository {
  workTree: string;
  own: string;
  common: string;
}

const textOf = (path: string): string => ifPresent(() => fs.readFileSync(path, "utf8")) ?? "";

export function signatureOf(stats: fs.Stats | undefined): string {
  return stats ? [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino, stats.mode].join(" ") : "";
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

  /** `plain` takes no notice of a repository, so that every file counts as untracked. */
  async at(prefix: string, plain = false): Promise<Baseline> {
    const root = resolve(this.store.root, prefix);
    const repository = plain ? undefined : repositoryAt(root, !prefix);
    const sources = repository
      ? [
          join(repository.own, "index"),
          ...["config", "info/exclude", "info/attributes"].map((name) => join(repository.common, name)),
        ]
      : [];
    const gitFolder = join(this.folder, contentHash(prefix, ...sources.map((path) => signatureOf(entryAt(path)))));
    const saved = textOf(join(gitFolder, "baseline.json"));
    if (saved) return JSON.parse(saved) as Baseline;

    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const draft = fs.mkdtempSync(join(this.folder, "draft-"));
    const baseline = await this.make(
      { prefix, gitFolder: draft, workTree: root, hasModes: true, copied: [], submodules: [] },
      repository,
    );
    if (!baseline) return this.at(prefix, true);
    fs.writeFileSync(join(draft, "baseline.json"), JSON.stringify({ ...baseline, gitFolder }));
    try {
      fs.renameSync(draft, gitFolder);
    } catch (error) {
      // Another thread may have made the same one.
      if (!entryAt(gitFolder)) throw error;
    }
    return { ...baseline, gitFolder };
  }

  /** The files that may differ from the baseline, from the workspace root. Nested repositories end with a slash. */
  async suspects(baseline: Baseline): Promise<string[]> {
    const untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
    const [others, changed] = await Promise.all([
      this.ask(baseline, untracked),
      baseline.objects ? this.changed(baseline) : [],
    ]);
    return [...changed, ...others.fields, ...baseline.copied, ...baseline.submodules].map(
      (path) => baseline.prefix + path,
    );
  }

  dropAllBut(kept: Baseline[]): void {
    for (const path of fs.readdirSync(this.folder).map((name) => join(this.folder, name)))
      if (!kept.some(({ gitFolder }) => gitFolder === path)) fs.rmSync(path, { recursive: true, force: true });
  }

  ask({ prefix, gitFolder, workTree, objects }: Baseline, args: string[], input?: string): Promise<GitOutput> {
    const folder = join(this.store.root, prefix);
    // A command may have deleted the repository or its whole folder, for which an empty one then stands in.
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

  private async changed(baseline: Baseline): Promise<string[]> {
    const list = ["diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all"];
    const { fields } = await this.ask(baseline, list);
    const mark = join(baseline.gitFolder, "refreshed");
    if (fields.length < SUSPICIOUSLY_MANY || entryAt(mark)) return fields;
    fs.writeFileSync(mark, "");
    // It only saves work, and fails while another thread does the same.
    await this.ask(baseline, ["update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh"]).catch(
      () => undefined,
    );
    return (await this.ask(baseline, list)).fields;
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
        ...(config.match(HARMLESS_SETTINGS) ?? []),
        "[extensions]",
        format ?? "",
      ],
      "info/exclude": [...ALWAYS_IGNORED, info("exclude")],
      "info/attributes": [info("attributes")],
    }))
      fs.writeFileSync(join(empty.gitFolder, name), `${lines.join("\n")}\n`);
    if (!repository) return empty;

    for (const name of fs.readdirSync(repository.own).filter((each) => /^(?:index|sharedindex\.\w+)$/.test(each))) {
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
    const listing = `\0${(await this.ask(baseline, ["ls-files", "-z", "-v", "--stage"])).text}`;
    if (listing.length === 1 && repository.workTree !== empty.workTree) return undefined;
    const paths = (start: string): string[] =>
      [...listing.matchAll(new RegExp(`\\0${start}[^\\t]*\\t([^\\0]+)`, "g"))].map(([, path = ""]) => path);

    const copyAll = baseline.prefix && paths(".").length <= SMALL_REPOSITORY;
    const hasAttributes =
      listing.includes(".gitattributes\0") || info("attributes") || repository.workTree !== empty.workTree;
    const filtered = ["ls-files", "-z", "--", ".", ":(exclude,attr:!filter !ident !working-tree-encoding)"];
    const copied = copyAll
      ? paths(".")
      : [...paths("[^H]"), ...(hasAttributes ? (await this.ask(baseline, filtered)).fields : [])];
    return {
      ...baseline,
      // A sparse checkout lists many files that are not there.
      copied: copied.filter((path) => entryAt(join(empty.workTree, path))),
      submodules: paths(". 160000").map((path) => `${path}/`),
    };
  }
}
