// Finds the workspace's credential files. Git usually ignores them, so no list of the project's files has them.
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "dotenv";
import { holds, readText } from "#kernel/api";
import type { Effect } from "#kernel/contracts/tools";
import { keySpans } from "./key-shapes.ts";
import type { KnownSecrets } from "./known-secrets.ts";

const ENV_FILE = /^(?:\.env(?:[._~-].*)?|.+\.env|\.envrc|\.dev\.vars)$/i;
const OTHER_FILE =
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519).*|.+\.(?:pem|key|p8)|\.(?:npmrc|pypirc|git-credentials|my\.cnf|s3cfg)|\.?credentials(?:\.json)?)$/i;
const TEMPLATE = /(?:example|sample|template)(?:\.env)?$/i;
const NOT_THE_PROJECTS = /^(?:\.git|node_modules|site-packages|__pycache__|\.cache)$/;
/** Also finds what dotenv passes over: a line that is commented out or set again, and the text after a `#`. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"']+))/g;
const MAX_FILE_BYTES = 1024 * 1024;
/** Few enough to add no noticeable time to a read. */
const NEAREST_FOLDERS = 50;
const MAX_FOLDERS = 5000;

/** What we cannot read, our commands cannot print. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export class CredentialFiles {
  /** All that were seen so far, nearest to a root first. Those before `listed` have been looked into. */
  private readonly folders: string[];
  private listed = 0;
  /** The size and time of each file when it was read. */
  private readonly stamps = new Map<string, string>();

  constructor(
    private readonly roots: string[],
    private readonly known: KnownSecrets,
  ) {
    this.folders = [...roots];
  }

  readRoots(): void {
    this.walk(this.roots.length);
  }

  readAll(): void {
    // An earlier call may have changed a file, or made one.
    for (const path of this.stamps.keys()) this.read(path);
    for (const root of this.roots) this.list(root);
    this.walk(MAX_FOLDERS);
  }

  /** To read one file, it is enough to know the secrets near the root and in the folders above the file. */
  readFor([effect, ...others]: Effect[]): void {
    if (effect?.kind !== "file.read" || others.length || !ifReadable(() => statSync(effect.path).isFile()))
      return this.readAll();
    this.walk(NEAREST_FOLDERS);
    for (let path = effect.path; this.roots.some((root) => root !== path && holds(root, path));)
      this.list((path = dirname(path)));
  }

  private walk(most: number): void {
    while (this.listed < Math.min(most, this.folders.length))
      for (const below of this.list(this.folders[this.listed++] ?? "")) this.folders.push(below);
  }

  /** Reads a folder's credential files, and returns its subfolders. */
  private list(folder: string): string[] {
    return (ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
      const { name } = entry;
      if (entry.isDirectory()) return NOT_THE_PROJECTS.test(name) ? [] : join(folder, name);
      if ((ENV_FILE.test(name) || OTHER_FILE.test(name)) && !TEMPLATE.test(name)) this.read(join(folder, name));
      return [];
    });
  }

  private read(path: string): void {
    const stats = ifReadable(() => statSync(path));
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return;
    const stamp = `${stats.size} ${stats.mtimeMs}`;
    if (this.stamps.get(path) === stamp) return;
    this.stamps.set(path, stamp);
    const text = ifReadable(() => readText(path)) ?? "";
    for (const [start, end] of keySpans(text)) this.known.addValue(text.slice(start, end));
    for (const [, name = "", ...values] of text.matchAll(ASSIGNMENT)) this.known.addVariable(name, values.join(""));
    if (!ENV_FILE.test(basename(path))) return;
    for (const [name, value] of Object.entries(parse(text))) this.known.addEnvFileVariable(name, value);
  }
}
