// Sends the chat a message about what the user points at.
import { type Diagnostic, DiagnosticSeverity, languages, Range, Uri, window } from "vscode";
import { SleepyError } from "#kernel/api";
import type { EditorUi } from "#kernel/contracts/editor";
import { activeEditor } from "./active-editor.ts";
import { isProblem } from "./code-actions.ts";

const CONTEXT_LINES = 10;
const MAX_PROBLEMS = 20;

export async function askAboutSelection(ui: EditorUi): Promise<void> {
  const { document, selection } = activeEditor();
  const attachment = await ui.attachmentOf(document.uri, selection);
  const question = await window.showInputBox({ prompt: "Ask about the selection", placeHolder: "Explain this code." });
  if (question !== undefined)
    await ui.compose({ text: question.trim() || "Explain this code.", attachments: [attachment] }, { send: true });
}

export async function explainFile(ui: EditorUi, [clicked]: unknown[]): Promise<void> {
  const attachment = await ui.attachmentOf(clicked instanceof Uri ? clicked : activeEditor().document.uri);
  const text = "Explain this file: what it is for, how it works, and what uses it. Change nothing.";
  await ui.compose({ text, attachments: [attachment] }, { send: true });
}

export function fixProblem(ui: EditorUi, args: unknown[]): Promise<void> {
  return sendProblem(ui, args, "Fix the cause of this problem, without silencing it.");
}

export function explainProblem(ui: EditorUi, args: unknown[]): Promise<void> {
  return sendProblem(ui, args, "Explain this problem and how to fix it. Change nothing.");
}

/** A code action passes its problems. From the palette, use the problems on the cursor's lines. */
function targetProblems([address, given]: unknown[]): [Uri, Diagnostic[]] {
  if (address instanceof Uri && Array.isArray(given)) return [address, given as Diagnostic[]];
  const { document, selection } = activeEditor();
  const lines = new Range(selection.start.with({ character: 0 }), document.lineAt(selection.end.line).range.end);
  return [
    document.uri,
    languages.getDiagnostics(document.uri).filter((each) => isProblem(each) && each.range.intersection(lines)),
  ];
}

async function sendProblem(ui: EditorUi, args: unknown[], text: string): Promise<void> {
  await ui.workspace();
  const [address, all] = targetProblems(args);
  const problems = all.slice(0, MAX_PROBLEMS);
  if (!problems.length)
    throw new SleepyError({
      code: "editor.no-problem",
      problem: "There is no error or warning on this line.",
      next: "Put the cursor on an error or warning. Press F8 to go to the next one.",
    });
  const { start, end } = problems.map(({ range }) => range).reduce((a, b) => a.union(b));
  const code = await ui.attachmentOf(
    address,
    new Range(Math.max(0, start.line - CONTEXT_LINES), 0, end.line + CONTEXT_LINES + 1, 0),
  );
  // As an attachment, so that an @ in a message is not read as a mention.
  const listed = problems.map(
    ({ range, severity, message }) => `Line ${range.start.line + 1}: ${DiagnosticSeverity[severity]}: ${message}`,
  );
  const label = `${problems.length > 1 ? "problems" : "problem"} on line ${start.line + 1}`;
  await ui.compose({ text, attachments: [{ label, text: listed.join("\n") }, code] }, { send: true });
}
