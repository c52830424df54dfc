import { realpathSync, statSync } from "node:fs";
import { type Range, Uri, workspace as editor, type WorkspaceFolder } from "vscode";
import { ifPresent, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { type CodeLocation, firstLines } from "#kernel/contracts/languages";
import type { Run } from "#kernel/contracts/runs";

export const ideError = (code: string, problem: string, next: string): SleepyError =>
  new SleepyError({ code: `ide.${code}`, problem, next });

export const locationOf = ({ scheme, fsPath }: Uri, { start: { line, character } }: Range): CodeLocation => ({
  path: scheme === "file" ? fsPath : undefined,
  line,
  character,
});

/** Translates between a run's paths, which have links resolved, and the editor's addresses, which do not. */
export class Project {
  /** Undefined where the window does not have the run's folder open, as in a worktree. */
  readonly folder: WorkspaceFolder | undefined;

  static async of(run: Run): Promise<Project> {
    return new Project(run, (await run.scope.get(WORKSPACE)).root, await run.scope.get(PATHS));
  }

  private constructor(
    readonly run: Run,
    readonly root: string,
    readonly paths: Paths,
  ) {
    this.folder = editor.workspaceFolders?.find(({ uri }) => ifPresent(() => realpathSync.native(uri.fsPath)) === root);
  }

  /** Fails unless it is a file that the agent may open. */
  file(path: string): ResolvedPath {
    const file = this.paths.admit(path);
    if (ifPresent(() => statSync(file.absolute))?.isFile()) return file;
    throw ideError("no-file", `${file.relative} is not a file.`, "Look for it with search_files.");
  }

  addressOf({ absolute, relative }: ResolvedPath): Uri {
    return this.folder ? Uri.joinPath(this.folder.uri, relative) : Uri.file(absolute);
  }

  /** Undefined for a file that the agent may not read. */
  nameOf(address: Uri): string | undefined {
    const file = address.scheme === "file" ? this.paths.classify(address.fsPath) : undefined;
    return file && OPEN_CLASSES.includes(file.class) ? file.relative : undefined;
  }

  /** Limits the lines to maxSearchResults. */
  listed(lines: string[]): string {
    return firstLines(lines, this.run.settings.get("maxSearchResults"));
  }

  assertNoSandbox(what: string): void {
    if (this.run.settings.get("sandbox"))
      throw ideError(
        "sandboxed",
        `The sandbox is on, and the editor's ${what} cannot run inside it.`,
        "Use run_command.",
      );
  }
}
