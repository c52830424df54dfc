// Runs ripgrep for one tool call. An empty result is examined, so that "no matches" is said only of what was searched.
import { open } from "node:fs/promises";
import type { Host } from "#kernel/contracts/kernel";
import { type Query, ripgrep } from "./ripgrep.ts";
import type { SearchScope } from "./search-scope.ts";

const MAX_NAMED = 10;
const SAMPLE_BYTES = 8192;
const COUNT = /^([^\0]+)\0(\d+)\r?$/;

/** As ripgrep decides it, which reads UTF-16 that has a byte order mark. */
async function isBinary(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(SAMPLE_BYTES)).finally(() => file.close());
  return ![0xfeff, 0xfffe].includes(buffer.readUInt16LE()) && buffer.subarray(0, bytesRead).includes(0);
}

export class Search {
  /** Says so if some files could not be read. */
  gap = "";

  constructor(
    private readonly scope: SearchScope,
    private readonly env: Host["env"],
    private readonly signal: AbortSignal,
  ) {}

  async run(args: string[], separator: Query["separator"], take: (record: string) => boolean): Promise<void> {
    const { isComplete } = await this.ripgrep(args, separator, take);
    if (!isComplete) this.gap = "[Some files or folders could not be read, and were not searched.]";
  }

  async whyNoFiles(): Promise<string> {
    if (this.gap) return `No readable files match. ${this.gap}`;
    const ignored = await this.ignoredHint();
    return ignored ? `Only ignored files match. ${ignored}` : "No files match.";
  }

  /** `args` select the files and give the pattern. */
  async whyNoMatches(args: string[], glob: string): Promise<string> {
    const [visited, matching]: [string[], string[]] = [[], []];
    await this.ripgrep(["--count", "--include-zero", "--with-filename", "--binary", ...args], "\n", (record) => {
      const [, absolute, count] = COUNT.exec(record) ?? [];
      if (absolute) visited.push(absolute);
      const name = absolute && count !== "0" && this.scope.nameOf(absolute);
      if (name) matching.push(name);
      return matching.length < MAX_NAMED;
    });
    if (matching.length)
      return `Only binary files match, so no lines are shown: ${matching.sort().join(", ")}. Use run_command to read them.`;
    let hasBinary = false;
    for (const absolute of visited) {
      if (!this.scope.nameOf(absolute)) continue;
      if (!(await isBinary(absolute)))
        return this.gap ? `The readable files have no match. ${this.gap}` : this.noMatches(args, glob);
      hasBinary = true;
    }
    if (this.gap) return `Nothing was searched. ${this.gap}`;
    if (hasBinary) return "No text was searched, because the selected files are binary.";
    const cause = glob ? `the glob ${glob} selects no file` : "there is no file to search";
    const hint = (await this.ignoredHint()) ?? "Protected files and links are never searched.";
    return `Nothing was searched, because ${cause}${this.scope.suffix}. ${hint}`;
  }

  /** A path or a glob may have been aimed at ignored files. */
  private async noMatches(args: string[], glob: string): Promise<string> {
    const isAimed = glob !== "" || this.scope.suffix !== "";
    const ignored = isAimed && (await this.ignoredHint(["--files-with-matches", ...args]));
    return ignored ? `Only ignored files have matches. ${ignored}` : "No matches.";
  }

  /** `listing` makes ripgrep print the names of files. */
  private async ignoredHint(listing = ["--files"]): Promise<string | undefined> {
    if (this.scope.isInIgnored) return undefined;
    let name: string | undefined;
    await this.ripgrep(["--no-ignore", ...listing], "\0", (absolute) => !(name = this.scope.nameOf(absolute)));
    return name && `Ignored files such as ${name} are skipped, unless path is an ignored file or folder.`;
  }

  private ripgrep(
    args: string[],
    separator: Query["separator"],
    take: (record: string) => boolean,
  ): ReturnType<typeof ripgrep> {
    const { scope, env, signal } = this;
    const all = scope.isInIgnored ? ["--no-ignore", ...args] : args;
    return ripgrep({ args: all, target: scope.target, separator, env, signal }, take);
  }
}
