// Tells new problems from old ones. The server is shown the files as they were before the turn, and the disk stays as it is.
import { existsSync } from "node:fs";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver-protocol";
import type { CodeProblem } from "#kernel/contracts/languages";
import { type ComparedProblem as Problem, markOld } from "#kernel/contracts/old-problems";
import { linesIn } from "#kernel/contracts/text-places";
import { diagnosticsOf } from "./diagnostics.ts";
import type { Session } from "./server.ts";

/** The earlier text of each changed file. It is undefined for a file that the turn made. */
export type Originals = Map<string, string | undefined>;

const MAX_MESSAGE_CHARACTERS = 400;

/** TypeScript explains a mismatch over many lines, which differ with what it has checked before. */
function wordsOf(text: string): Pick<Problem, "message" | "headline"> {
  const whole = text.replace(/\s*\n\s*/g, " ");
  const message = whole.length > MAX_MESSAGE_CHARACTERS ? `${whole.slice(0, MAX_MESSAGE_CHARACTERS)}…` : whole;
  return { message, headline: text.split("\n", 1)[0] ?? "" };
}

async function problemsNow(session: Session, paths: string[]): Promise<Problem[]> {
  const isShown = ({ severity = DiagnosticSeverity.Error }: Diagnostic): boolean =>
    severity <= DiagnosticSeverity.Warning;
  return [...(await diagnosticsOf(session, paths))].flatMap(([path, diagnostics]) => {
    const lines = diagnostics.length ? linesIn(session.documents.get(path)?.text ?? "") : [];
    return diagnostics.filter(isShown).map(({ range: { start }, severity, message, source, code }) => ({
      path,
      ...start,
      severity: severity === DiagnosticSeverity.Warning ? "warning" : "error",
      ...wordsOf(typeof message === "string" ? message : message.value),
      rule: [source, code].filter(Boolean).join(" "),
      lineText: lines[start.line]?.trim() ?? "",
    }));
  });
}

async function problemsBefore(session: Session, paths: string[], originals: Originals): Promise<Problem[]> {
  const { documents } = session;
  // A server cannot be told that a file on disk is absent, so a new file is emptied. Go needs its package clause.
  const emptied = (path: string): string => /^package \w+$/m.exec(documents.get(path)?.text ?? "")?.[0] ?? "";
  try {
    for (const [path, text] of originals) documents.set(path, text ?? emptied(path));
    return await problemsNow(session, paths);
  } finally {
    documents.load([...originals.keys()]);
  }
}

/** The problems of these files. If there are changes to compare with, those that were there before are marked. */
export async function problemsIn(session: Session, paths: string[], originals: Originals): Promise<CodeProblem[]> {
  const { documents } = session;
  documents.load([...originals.keys(), ...paths]);
  const now = await problemsNow(
    session,
    paths.filter((path) => documents.get(path)),
  );
  if (!now.length || !originals.size) return now;

  const isNewFile = (path: string): boolean => originals.has(path) && originals.get(path) === undefined;
  const deleted = [...originals.keys()].filter((path) => !isNewFile(path) && !existsSync(path));
  const affected = [...new Set(now.map(({ path }) => path))];
  // A moved file brings its old problems along.
  const compared = [...affected.filter((path) => !isNewFile(path)), ...(affected.some(isNewFile) ? deleted : [])];
  const before = await problemsBefore(session, compared, originals);
  return markOld(now, before, { deleted, isNewFile });
}
