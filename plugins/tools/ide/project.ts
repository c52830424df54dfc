import { statSync } from "node:fs";
import { ifPresent, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import { firstLines, type LanguageQueries, LANGUAGES } from "#kernel/contracts/languages";
import type { Run } from "#kernel/contracts/runs";
import type { Plan } from "#kernel/contracts/tools";

export const ideError = (code: string, problem: string, next: string): SleepyError =>
  new SleepyError({ code: `ide.${code}`, problem, next });

/** The workspace as one run may see it. */
export class Project {
  static async of(run: Run): Promise<Project> {
    return new Project(run, await run.scope.get(PATHS));
  }

  private constructor(
    readonly run: Run,
    readonly paths: Paths,
  ) {}

  async queries(signal = this.run.signal): Promise<LanguageQueries> {
    return (await this.run.scope.get(LANGUAGES)).queries(this.run, signal);
  }

  /** The plan of a call that only asks about these files. */
  reading(title: string, files: ResolvedPath[], answer: (queries: LanguageQueries) => Promise<string>): Plan {
    return {
      title,
      effects: files.map(({ absolute }) => ({ kind: "file.read", path: absolute })),
      execute: async ({ signal }) => ({ text: await answer(await this.queries(signal)) }),
    };
  }

  /** Fails unless it is a file that the agent may open. */
  file(path: string): ResolvedPath {
    const file = this.paths.admit(path);
    if (ifPresent(() => statSync(file.absolute))?.isFile()) return file;
    throw ideError("no-file", `${file.relative} is not a file.`, "Look for it with search_files.");
  }

  /** Undefined for a file that the agent may not read. */
  nameOf(path: string | undefined): string | undefined {
    const file = path ? this.paths.classify(path) : undefined;
    return file && OPEN_CLASSES.includes(file.class) ? file.relative : undefined;
  }

  /** Limits the lines to maxSearchResults. */
  listed(lines: string[]): string {
    return firstLines(lines, this.run.settings.get("maxSearchResults"));
  }
}
