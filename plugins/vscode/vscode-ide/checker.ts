// The editor's errors, for verification.
import { once } from "node:events";
import { existsSync } from "node:fs";
import {
  type Diagnostic,
  DiagnosticSeverity,
  languages,
  type TextDocument,
  type Uri,
  workspace as editor,
} from "vscode";
import { asUtf8 } from "#kernel/api";
import type { Run } from "#kernel/contracts/runs";
import type { Checker, Diagnostic as Finding } from "#kernel/contracts/verification";
import { hasTab, notChecked, whileChecked } from "./checked-files.ts";
import { languageExtensions } from "./documents.ts";
import { Project } from "./project.ts";
import { mayComeFromEdit } from "./edit-cause.ts";
import { withoutRemoved } from "./removed-files.ts";

const MAX_FILES = 20;

interface Baseline {
  /** The edited files that had a tab, whose errors `before` has returned. */
  withErrorsKnown: Set<string>;
  /** The earlier text of each other changed file. */
  unchecked: Map<string, string>;
  /** The messages of the files that had a tab at the first edit or command, by address. */
  open: Map<string, string[]>;
}

const errorsIn = (address: Uri): Diagnostic[] =>
  languages.getDiagnostics(address).filter(({ severity }) => severity === DiagnosticSeverity.Error);
const findingOf = (path: string, { range, message }: Diagnostic): Finding => ({
  path,
  line: range.start.line + 1,
  message,
});

export class EditorChecker implements Checker {
  private readonly baselines = new WeakMap<Run, Baseline>();

  async before(path: string, run: Run): Promise<Finding[]> {
    const project = await Project.of(run);
    const address = project.addressOf(project.paths.classify(path));
    const baseline = this.baselineOf(run);
    if (!hasTab(address)) return [];
    baseline.withErrorsKnown.add(path);
    return errorsIn(address).map((error) => findingOf(path, error));
  }

  beforeCommand(run: Run): void {
    this.baselineOf(run);
  }

  /** A language server that hangs must not block the turn. */
  async after(
    paths: string[],
    run: Run,
    signal: AbortSignal,
    originals?: ReadonlyMap<string, Buffer | undefined>,
  ): Promise<Finding[]> {
    const { unchecked, withErrorsKnown } = this.baselineOf(run);
    for (const path of paths.filter((each) => !withErrorsKnown.has(each)))
      unchecked.set(path, asUtf8(originals?.get(path) ?? Buffer.alloc(0)).toString());
    return signal.aborted ? [] : Promise.race([this.check(paths, run, signal), once(signal, "abort").then(() => [])]);
  }

  private async check(paths: string[], run: Run, signal: AbortSignal): Promise<Finding[]> {
    const project = await Project.of(run);
    const { unchecked, open } = this.baselineOf(run);
    const edited: { path: string; document: TextDocument }[] = [];
    for (const path of paths.filter((each) => existsSync(each))) {
      const address = project.addressOf(project.paths.classify(path));
      // VS Code refuses to open binary and very large files.
      const document = await editor.openTextDocument(address).then(undefined, () => undefined);
      if (document && (hasTab(address) || languageExtensions(document).length)) edited.push({ path, document });
      if (edited.length === MAX_FILES) break;
    }
    const removed = paths
      .filter((path) => !existsSync(path))
      .map((path) => project.addressOf(project.paths.classify(path)));
    // A removal can break the other open files.
    if (!edited.length && !(removed.length && open.size)) return [];
    const newErrors = (unopened: Uri[]): Finding[] => {
      const names = unopened.map((address) => project.nameOf(address));
      if (names.length && !signal.aborted)
        run.log.append({ type: "notice", level: "warning", text: notChecked(names) });
      return [
        ...edited.flatMap(({ path, document }) =>
          errorsIn(document.uri)
            .filter(({ range }) => {
              const old = unchecked.get(path);
              return (
                old === undefined || mayComeFromEdit(old, document.getText(), range.start.line, document.getText(range))
              );
            })
            .map((error) => findingOf(path, error)),
        ),
        ...newErrorsInOtherFiles(open, paths, project),
      ];
    };
    const addresses = edited.map(({ document }) => document.uri);
    return withoutRemoved(removed, () => whileChecked(addresses, newErrors, signal));
  }

  private baselineOf(run: Run): Baseline {
    const known = this.baselines.get(run);
    if (known) return known;
    const open = editor.textDocuments
      .filter(({ uri }) => hasTab(uri))
      .map(({ uri }) => [uri.toString(), errorsIn(uri).map(({ message }) => message)] as const);
    const baseline = { withErrorsKnown: new Set<string>(), unchecked: new Map<string, string>(), open: new Map(open) };
    this.baselines.set(run, baseline);
    return baseline;
  }
}

/** New errors in open files that the agent did not edit, such as callers. Files with unsaved changes are left out. */
function newErrorsInOtherFiles(open: Baseline["open"], edited: string[], project: Project): Finding[] {
  return editor.textDocuments.flatMap(({ uri, isDirty }) => {
    const known = open.get(uri.toString());
    if (!known || isDirty || !project.nameOf(uri)) return [];
    const { absolute } = project.paths.classify(uri.fsPath);
    if (edited.includes(absolute)) return [];
    return errorsIn(uri).flatMap((error) => (known.includes(error.message) ? [] : findingOf(absolute, error)));
  });
}
