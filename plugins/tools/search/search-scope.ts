import { statSync } from "node:fs";
import { relative, sep } from "node:path";
import { ifPresent, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { PathFilter } from "./globs.ts";

/** The file or folder that a search covers, and which of its files the model may see. */
export class SearchScope {
  readonly start: ResolvedPath;

  constructor(
    private readonly paths: Paths,
    private readonly filter: PathFilter,
    path: string,
    run: Run,
  ) {
    this.start = paths.admit(path, { except: run.thread.blobFolder });
    if (/(?:^|\/)\.git(?:\/|$)/i.test(this.start.relative))
      throw new SleepyError({
        code: "search.git",
        problem: ".git is never searched.",
        next: "Use a git command instead.",
      });
    const stats = ifPresent(() => statSync(this.start.absolute));
    if (!stats?.isDirectory() && !stats?.isFile())
      throw new SleepyError({
        code: "search.no-path",
        problem: stats ? `${path} is a pipe, socket or device.` : `${path} does not exist.`,
        next: "Set path to a file or folder, or leave it out to search the workspace.",
      });
  }

  /** For a title: nothing when the whole workspace is searched. */
  get suffix(): string {
    return this.start.relative === "." ? "" : ` in ${this.start.relative}`;
  }

  /** The name to show for a file that ripgrep found, or undefined if it is filtered out or protected. */
  nameOf(absolute: string): string | undefined {
    const { start } = this;
    if (!absolute.startsWith(start.absolute)) return undefined;
    const below = relative(start.absolute, absolute).replaceAll(sep, "/");
    const fromRoot = start.relative === "." ? below : below ? `${start.relative}/${below}` : start.relative;
    if (!this.filter({ below, fromRoot, absolute: absolute.replaceAll(sep, "/") })) return undefined;
    // Only the thread's own saved outputs are admitted from outside.
    if (start.class === "outside") return absolute;
    return OPEN_CLASSES.includes(this.paths.classify(absolute).class) ? fromRoot : undefined;
  }
}
