import { Disposable, type TextDocument, workspace as editor } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_STARTUP, EDITOR_UI } from "#kernel/contracts/editor";
import { HOST } from "#kernel/contracts/kernel";

export function activate(context: PluginContext): void {
  const [host, ui] = [context.get(HOST), context.get(EDITOR_UI)];
  let isStarted = false;
  const notice = ({ uri }: TextDocument): void => {
    const isOurs = uri.path.includes("/.sleepycode/") || uri.fsPath.toLowerCase().startsWith(host.home.toLowerCase());
    if (isStarted || uri.scheme !== "file" || !isOurs) return;
    isStarted = true;
    Promise.all([import("./providers.ts"), import("./problems.ts")])
      .then(([{ registerProviders }, { markProblems }]) => {
        const all = Disposable.from(registerProviders(host, ui), markProblems(ui));
        context.onDispose(() => all.dispose());
      })
      .catch((error: unknown) => ui.report(error));
  };
  context.bind(EDITOR_STARTUP, "schemas", () => {
    const opening = editor.onDidOpenTextDocument(notice);
    context.onDispose(() => opening.dispose());
    editor.textDocuments.forEach(notice);
  });
}
