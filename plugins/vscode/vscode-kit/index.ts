import { commands, type ExtensionContext, Range, Uri } from "vscode";
import { type PluginContext, SleepyError } from "#kernel/api";
import { type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import { EDITOR_ACTIONS, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit } from "#kernel/contracts/editor-kit";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { nodesOf, problemRow, type RowNode } from "./rows.ts";
import { PageTab } from "./tab.ts";

async function read(ui: EditorUi, words: string[]): Promise<CommandResult> {
  const workspace = await ui.workspace();
  const all = await workspace.get(COMMANDS);
  const match = await all.match(words, "cli");
  if (!match)
    throw new SleepyError({
      code: "usage.unknown-command",
      problem: `The plugin behind "${words[0]}" is off.`,
      next: "Turn it on in the Plugins view.",
    });
  return ui.withDialogs((dialogs, signal) =>
    all.run(match, { workspace, dialogs, signal, session: () => ui.session() }),
  );
}

function when(time: number | string): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  const { extensionUri } = context.get(EXTENSION_CONTEXT) as ExtensionContext;

  const kit: EditorKit = {
    tree: (readRows) => ({
      async tree() {
        const { rows, problems = [], message } = await readRows(await ui.workspace());
        return { nodes: nodesOf([...kit.problemRows(problems), ...rows]), message };
      },
    }),
    problemRows: (problems) =>
      problems.map((problem) => ({
        ...problemRow({ ...problem, message: ui.advice(problem.message) }),
        open: () => kit.openFile(problem.path, problem.line),
      })),
    reveal: async (view) => commands.executeCommand(`sleepycode.${view}.focus`),
    async perform(...words) {
      const result = await ui.runCommand(words, { quiet: true });
      if (result?.text && !result.open) kit.tell(result.text);
      return result;
    },
    read: (...words) => read(ui, words),
    async saveSetting(key, value) {
      const workspace = await ui.workspace();
      await context.get(HOST).saveSetting(key, value);
      await workspace.reload();
      const origin = workspace.settings.origin(key);
      if (origin !== "user" && origin !== "default")
        kit.tell(`Saved, but the ${origin} sets "${key}" too, and comes first.`);
    },
    tell: (text) => void ui.withDialogs(async (dialogs) => dialogs.inform(text)),
    confirm: (question, detail) => ui.withDialogs((dialogs) => dialogs.confirm(question, detail)),
    openFile: async (path, line) =>
      commands.executeCommand("vscode.open", Uri.file(path), {
        selection: line && new Range(line - 1, 0, line - 1, 0),
      }),
    showText: (name, text) => ui.showText(name, text),
    tab: (options) => new PageTab(ui, extensionUri, options),
    when,
    count: (amount, noun) => `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`,
  };
  context.provide(EDITOR_KIT, kit);
  for (const { name } of context.manifest.contributes?.[EDITOR_ACTIONS] ?? [])
    context.bind(EDITOR_ACTIONS, name, (node) => (node as RowNode | undefined)?.work[name]?.());
}
