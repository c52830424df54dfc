// The editor's errors, for verification.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type Diagnostic, DiagnosticSeverity, languages, workspace as editor } from "vscode";
import type { Run } from "#kernel/contracts/runs";
import type { Checker, Diagnostic as Finding } from "#kernel/contracts/verification";
import { affectedFiles, type Originals, textOf } from "./affected-files.ts";
import { type Checked, checkedFile, hasTab, notChecked, whileChecked } from "./checked-files.ts";
import { type KnownErrors, newErrors } from "./new-errors.ts";
import { Project } from "./project.ts";
import { withoutRemoved } from "./removed-files.ts";

const TOO_SLOW = "The editor did not finish checking the edits in time. To give it more time, raise autoVerifyTimeout.";

const isError = ({ severity }: Diagnostic): boolean => severity === DiagnosticSeverity.Error;

export class EditorChecker implements Checker {
  private readonly known = new WeakMap<Run, KnownErrors>();

  /** `after` leaves out the old errors itself. */
  before(_path: string, run: Run): Finding[] {
    this.knownErrors(run);
    return [];
  }

  beforeCommand(run: Run): void {
    this.knownErrors(run);
  }

  /** A language server that hangs must not block the turn. */
  async after(
    paths: string[],
    run: Run,
    signal: AbortSignal,
    contents?: ReadonlyMap<string, Buffer | undefined>,
  ): Promise<Finding[]> {
    if (signal.aborted) return [];
    const originals: Originals = new Map();
    for (const path of paths) {
      const content = contents?.get(path);
      originals.set(path, content && textOf(content));
    }
    const found = await Promise.race([once(signal, "abort").then(() => undefined), this.check(originals, run, signal)]);
    if (!found && !run.signal.aborted) run.log.append({ type: "notice", level: "warning", text: TOO_SLOW });
    return found ?? [];
  }

  private async check(originals: Originals, run: Run, signal: AbortSignal): Promise<Finding[]> {
    const [project, known] = [await Project.of(run), this.knownErrors(run)];
    const { addresses, gaps } = await affectedFiles(originals, project, signal);
    const removed = [...originals.keys()]
      .filter((path) => !existsSync(path))
      .map((path) => project.addressOf(project.paths.classify(path)));
    if (!addresses.length && !(removed.length && known.size)) return [];
    // An open file may depend on the change without importing it.
    const keys = new Set(addresses.map(String));
    const withOpenFiles = async (checked: Checked): Promise<Checked> => {
      const open = editor.textDocuments
        .filter(({ uri, isDirty }) => !isDirty && known.has(String(uri)) && !keys.has(String(uri)) && hasTab(uri))
        .filter(({ uri }) => project.nameOf(uri) && existsSync(uri.fsPath));
      return { ...checked, files: [...checked.files, ...(await Promise.all(open.map(({ uri }) => checkedFile(uri))))] };
    };
    const { files, unchecked } = await withoutRemoved(removed, () => whileChecked(addresses, withOpenFiles, signal));
    if (unchecked.length) gaps.push(notChecked(unchecked.map((address) => project.nameOf(address))));
    if (gaps.length && !signal.aborted) run.log.append({ type: "notice", level: "warning", text: gaps.join("\n") });
    const withErrors = files.map((file) => ({ ...file, diagnostics: file.diagnostics.filter(isError) }));
    return newErrors(withErrors, { originals, known, project }, signal);
  }

  private knownErrors(run: Run): KnownErrors {
    const known = this.known.get(run) ?? errorsSoFar();
    this.known.set(run, known);
    return known;
  }
}

function errorsSoFar(): KnownErrors {
  const open = editor.textDocuments.map(({ uri }) => uri).filter(hasTab);
  const reported = languages.getDiagnostics().flatMap(([uri, diagnostics]) => (diagnostics.length ? uri : []));
  return new Map([...open, ...reported].map((uri) => [String(uri), languages.getDiagnostics(uri).filter(isError)]));
}
