import { type TextEditor, window } from "vscode";
import { SleepyError } from "#kernel/api";

export function activeEditor(): TextEditor {
  if (window.activeTextEditor) return window.activeTextEditor;
  throw new SleepyError({ code: "editor.no-cursor", problem: "No editor is active.", next: "Click in a file first." });
}
