// Shows the problems that the engine finds and a schema cannot, such as a bad cron expression or a missing agent.
import { isAbsolute } from "node:path";
import { CodeAction, CodeActionKind, Diagnostic, DiagnosticSeverity, Disposable, languages, Range, Uri } from "vscode";
import { formatProblem } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import type { EditorUi } from "#kernel/contracts/editor";
import { FILE_KINDS, type Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { TASKS } from "#kernel/contracts/tasks";

const DEBOUNCE_MS = 300;
const LINE_END = 10_000;

async function problemsOf(workspace: Workspace): Promise<Problem[]> {
  const points = new Set((await workspace.contributions(FILE_KINDS)).map(({ data }) => data.point));
  const lists = await Promise.all([
    workspace.problems(),
    ...[...points].map((point) => workspace.problems(point)),
    workspace.find(AGENTS).then(async (agents) => (await agents?.list())?.problems ?? []),
    workspace.find(TASKS).then(async (tasks) => (await tasks?.list())?.problems ?? []),
  ]);
  return [...new Map(lists.flat().map((problem) => [formatProblem(problem), problem])).values()];
}

function diagnosticOf({ line = 1, message, severity }: Problem): Diagnostic {
  const level = severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  return Object.assign(new Diagnostic(new Range(line - 1, 0, line - 1, LINE_END), message, level), {
    source: "SleepyCode",
  });
}

function quickFixes(ui: EditorUi, problems: Problem[]): CodeAction[] {
  return ui.shownActions(...problems).map((action) => {
    const fix = new CodeAction(action.runnable ? action.label : `Copy "${action.line}"`, CodeActionKind.QuickFix);
    fix.command = { title: fix.title, command: "sleepycode.runAction", arguments: [action] };
    return fix;
  });
}

export function markProblems(ui: EditorUi): Disposable {
  const marks = languages.createDiagnosticCollection("sleepycode");
  let problems: Problem[] = [];
  let timer: NodeJS.Timeout | undefined;
  const read = async (): Promise<void> => {
    const workspace = await ui.workspace().catch(() => undefined);
    problems = workspace ? (await problemsOf(workspace)).filter(({ path }) => isAbsolute(path)) : [];
    marks.clear();
    marks.set(problems.map((problem) => [Uri.file(problem.path), [diagnosticOf(problem)]]));
  };
  const readSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void read().catch((error: unknown) => ui.report(error)), DEBOUNCE_MS);
  };
  const fixes = languages.registerCodeActionsProvider(
    { scheme: "file" },
    {
      provideCodeActions: ({ uri }, { start, end }) =>
        quickFixes(
          ui,
          problems.filter(
            ({ path, line = 1 }) => Uri.file(path).fsPath === uri.fsPath && line > start.line && line <= end.line + 1,
          ),
        ),
    },
    { providedCodeActionKinds: [CodeActionKind.QuickFix] },
  );
  readSoon();
  return Disposable.from(
    new Disposable(ui.onChange(readSoon)),
    new Disposable(() => clearTimeout(timer)),
    marks,
    fixes,
  );
}
