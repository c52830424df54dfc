import {
  CodeAction,
  CodeActionKind,
  type CodeActionProvider,
  type Diagnostic,
  DiagnosticSeverity,
  workspace,
} from "vscode";

export const KINDS = { providedCodeActionKinds: [CodeActionKind.QuickFix] };

export const isProblem = ({ severity }: Diagnostic): boolean => severity <= DiagnosticSeverity.Warning;

export const CODE_ACTIONS: CodeActionProvider = {
  provideCodeActions({ uri }, _range, { diagnostics }) {
    const problems = diagnostics.filter(isProblem);
    if (!workspace.isTrusted || !problems.length) return [];
    return ["Fix", "Explain"].map((verb) => {
      const action = new CodeAction(`${verb} with SleepyCode`, CodeActionKind.QuickFix);
      action.command = {
        title: action.title,
        command: `sleepycode.${verb.toLowerCase()}Problem`,
        arguments: [uri, problems],
      };
      return action;
    });
  },
};
