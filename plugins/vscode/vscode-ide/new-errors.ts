// Tells the errors that a turn caused from those that were there before.
import { existsSync } from "node:fs";
import { type Diagnostic, workspace as editor } from "vscode";
import { type ComparedProblem, markOld } from "#kernel/contracts/old-problems";
import { linesIn } from "#kernel/contracts/text-places";
import type { Diagnostic as Finding } from "#kernel/contracts/verification";
import { type Originals, SCRIPT, textOnDisk } from "./affected-files.ts";
import type { CheckedFile } from "./checked-files.ts";
import { problemOf } from "./diagnostics.ts";
import { earlierDiagnostics } from "./earlier-typescript.ts";
import { changedLines, declaredIn, mayComeFromEdit, touchesAny } from "./edit-cause.ts";
import type { Project } from "./project.ts";
import { SOURCE } from "./typescript.ts";

/** The errors of the files that the editor had checked at the run's first edit or command, by address. */
export type KnownErrors = Map<string, Diagnostic[]>;

interface Turn {
  originals: Originals;
  known: KnownErrors;
  project: Project;
}

type File = CheckedFile & { path: string };

const isTypeScripts = ({ source }: Diagnostic): boolean => source === SOURCE;

function comparable(path: string, text: string, diagnostics: Diagnostic[], { project }: Turn): ComparedProblem[] {
  const [address, lines] = [project.addressOf(project.paths.classify(path)), linesIn(text)];
  return diagnostics.map((diagnostic) => ({
    ...problemOf(address, diagnostic),
    path,
    headline: linesIn(diagnostic.message)[0] ?? "",
    lineText: lines[diagnostic.range.start.line]?.trim() ?? "",
  }));
}

/** TypeScript's new errors, from a check of the earlier texts. Undefined if that check fails. */
async function byEarlierCheck(files: File[], turn: Turn, signal: AbortSignal): Promise<Finding[] | undefined> {
  const { originals, project } = turn;
  const now = files.flatMap(({ path, text, diagnostics }) =>
    comparable(path, text, diagnostics.filter(isTypeScripts), turn),
  );
  const scripts = [...originals].filter(([path]) => SCRIPT.test(path));
  const deleted = scripts.filter(([path, text]) => text !== undefined && !existsSync(path)).map(([path]) => path);
  // A moved file comes with the text that it had under its old name.
  const isNewFile = (path: string): boolean =>
    originals.has(path) &&
    existsSync(path) &&
    [undefined, ...deleted.map((each) => originals.get(each))].includes(originals.get(path));
  const affected = [...new Set(now.map(({ path }) => path))];
  const compared = [...affected.filter((path) => !isNewFile(path)), ...(affected.some(isNewFile) ? deleted : [])];
  // What the user has typed is not the turn's doing.
  const unsaved = editor.textDocuments.filter(({ isDirty, uri }) => isDirty && project.nameOf(uri));
  const texts = new Map(
    [
      ...unsaved.map((document) => [project.paths.classify(document.uri.fsPath).absolute, document.getText()] as const),
      ...files.filter(({ path }) => affected.includes(path)).map(({ path, text }) => [path, text] as const),
      ...[...originals].map(([path, text]) => [path, isNewFile(path) ? "" : (text ?? "")] as const),
    ].filter(([path]) => SCRIPT.test(path) || affected.includes(path)),
  );
  const earlier = compared.length ? await earlierDiagnostics(compared, texts, signal) : [];
  if (!earlier) return undefined;
  const before = [...earlier].flatMap(([path, found]) => comparable(path, texts.get(path) ?? "", found, turn));
  return markOld(now, before, { deleted, isNewFile })
    .filter(({ isOld }) => !isOld)
    .map(({ path, line, message }) => ({ path, line: line + 1, message }));
}

/** From what the editor had reported for the file, or else from where the error is. `redeclared` names have changed. */
function byWhatIsKnown({ address, path, text, diagnostics }: File, turn: Turn, redeclared: string[]): Finding[] {
  const { originals, known } = turn;
  const old = known.get(String(address))?.map(({ message }) => message);
  const isNew = ({ message, range: { start, end } }: Diagnostic): boolean => {
    if (old) {
      // Each old error accounts for one present error.
      const index = old.indexOf(message);
      if (index >= 0) old.splice(index, 1);
      return index < 0;
    }
    const flagged = linesIn(text)[start.line]?.slice(
      start.character,
      end.line > start.line ? undefined : end.character,
    );
    return (
      (originals.has(path) && mayComeFromEdit(originals.get(path) ?? "", text, start.line, flagged ?? "")) ||
      touchesAny(redeclared, text, start.line)
    );
  };
  return diagnostics.filter(isNew).map(({ range, message }) => ({ path, line: range.start.line + 1, message }));
}

export async function newErrors(checked: CheckedFile[], turn: Turn, signal: AbortSignal): Promise<Finding[]> {
  const { originals, project } = turn;
  const files = checked
    .filter(({ diagnostics }) => diagnostics.length)
    .map((file) => ({ ...file, path: project.paths.classify(file.address.fsPath).absolute }));
  if (!files.length) return [];
  const exact = await byEarlierCheck(files, turn, signal);
  const redeclared = [...originals].flatMap(([path, text = ""]) =>
    declaredIn(changedLines(text, textOnDisk(path) ?? "")),
  );
  const others = files.flatMap((file) => {
    const diagnostics = file.diagnostics.filter((each) => !(exact && isTypeScripts(each)));
    return byWhatIsKnown({ ...file, diagnostics }, turn, redeclared);
  });
  return [...(exact ?? []), ...others];
}
