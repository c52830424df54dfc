// One tool call's or one check's use of the servers. It looks at the disk once.
import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { holds, messageOf, SleepyError } from "#kernel/api";
import { dependentsOf } from "#kernel/contracts/dependents";
import { FILE_LIST, OPEN_CLASSES, type Paths } from "#kernel/contracts/files";
import type { CodeProblem } from "#kernel/contracts/languages";
import type { Run } from "#kernel/contracts/runs";
import { serverError } from "./connection.ts";
import { type DiskState, diskState } from "./disk-state.ts";
import { textOnDisk } from "./documents.ts";
import type { Assignment, Installed } from "./installed.ts";
import { idOf } from "./known-servers.ts";
import { type Originals, problemsIn } from "./problems.ts";
import type { Server, Session } from "./server.ts";

const MAX_CHECKED = 150;

export interface Findings {
  problems: CodeProblem[];
  /** What was not checked, and why. */
  gaps: string[];
  /** The servers that answered. */
  servers: Assignment[];
}

export class Inquiry {
  private listing: Promise<string[]> | undefined;
  private readonly disks = new Map<Assignment, DiskState>();

  constructor(
    readonly installed: Installed,
    private readonly paths: Paths,
    private readonly serverFor: (assignment: Assignment) => Server,
    private readonly run: Run,
    private readonly signal: AbortSignal,
  ) {}

  readonly mayOpen = (path: string): boolean => OPEN_CLASSES.includes(this.paths.classify(path).class);

  /** The workspace's files, as absolute paths. */
  files(): Promise<string[]> {
    const { root } = this.installed;
    return (this.listing ??= this.run.scope
      .get(FILE_LIST)
      .then(async (list) => (await list.under(root, this.signal)).map((path) => join(root, path))));
  }

  /** Fails if the file has no server. */
  assignmentOf(path: string): Assignment {
    const assignment = this.installed.assignmentOf(path);
    if (assignment) return assignment;
    throw serverError("missing", this.whyNoServer(path));
  }

  async use<Result>(assignment: Assignment, job: (session: Session) => Promise<Result>): Promise<Result> {
    const files = await this.files();
    const disk = this.disks.get(assignment) ?? diskState(assignment, files);
    this.disks.set(assignment, disk);
    return this.serverFor(assignment).use(this.run, disk, this.signal, job);
  }

  /** A check `withDependents` is of all that changed, so it passes over the languages that nobody expects a server for. */
  async check(paths: string[], originals: Originals, { withDependents = false } = {}): Promise<Findings> {
    const findings: Findings = { problems: [], gaps: [], servers: [] };
    const groups = new Map<Assignment, string[]>();
    for (const path of paths.filter(this.mayOpen)) {
      const assignment = this.installed.assignmentOf(path);
      if (assignment) groups.set(assignment, [...(groups.get(assignment) ?? []), path]);
      else if (!withDependents || this.installed.languageOf(path)?.isConfigured)
        findings.gaps.push(`Not checked: ${this.named([path])}. ${this.whyNoServer(path)}`);
    }
    const checkGroup = async ([assignment, own]: [Assignment, string[]]): Promise<void> => {
      const { language, folder, spec } = assignment;
      const related = [...originals].filter(
        ([path]) => idOf(language, path) && holds(folder, path) && this.mayOpen(path),
      );
      try {
        await this.use(assignment, async (session) => {
          const present = own.filter((path) => existsSync(path));
          const earlier = new Map(own.map((path) => [path, originals.get(path)]));
          const hasRoom = withDependents && present.length <= MAX_CHECKED;
          const wanted = hasRoom ? [...present, ...dependentsOf(earlier, session.sources, textOnDisk)] : present;
          findings.problems.push(...(await problemsIn(session, wanted.slice(0, MAX_CHECKED), new Map(related))));
          findings.servers.push(assignment);
          if (wanted.length > MAX_CHECKED)
            findings.gaps.push(
              `${spec.name} checked only ${MAX_CHECKED} of the ${wanted.length} files that the changes may affect.`,
            );
          const large = present.slice(0, MAX_CHECKED).filter((path) => !session.documents.get(path));
          if (large.length) findings.gaps.push(`Not checked: ${this.named(large)}. A file must be smaller than 4 MiB.`);
        });
      } catch (error) {
        const cause =
          error instanceof SleepyError
            ? error.record.problem
            : this.signal.aborted
              ? `${spec.name} ran out of time.`
              : messageOf(error);
        findings.gaps.push(`Not checked: ${this.named(own)}. ${cause.trim()}`);
      }
    };
    await Promise.all([...groups].map(checkGroup));
    return findings;
  }

  named(paths: string[]): string {
    const names = paths.slice(0, 5).map((path) => this.paths.classify(path).relative);
    return names.join(", ") + (paths.length > names.length ? ` and ${paths.length - names.length} more` : "");
  }

  private whyNoServer(path: string): string {
    const language = this.installed.languageOf(path);
    const remedy = language ? `The user can install ${language.install}.` : "The languageServers setting can name one.";
    return `No language server is installed for ${extname(path) || "such"} files. ${remedy}`;
  }
}
