import { readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { Disposable, type TextDocument, workspace as editor } from "vscode";
import { fileOfScript, ifPresent } from "#kernel/api";
import type { AgentSaves } from "#kernel/contracts/editor";
import type { Workspace } from "#kernel/contracts/kernel";

function realPath({ uri }: TextDocument): string {
  return ifPresent(() => realpathSync.native(uri.fsPath)) ?? uri.fsPath;
}

/** The editor makes a new file empty, and the user then saves their text into it. */
const isNew = (path: string): boolean => !ifPresent(() => statSync(path).size);

/**
 * Trusts a configuration file when the user saves it, but not when the agent does. In an untrusted folder, this
 * applies only to a file that the user created or has already trusted.
 */
export function trustOnSave(
  workspace: Workspace,
  agentSaves: AgentSaves,
  report: (error: unknown) => void,
): Disposable {
  const { trust } = workspace;
  const trustedOnSave = new WeakMap<TextDocument, string[]>();

  // A plugin is trusted as a whole folder, and saving one file must not also trust someone else's change to another file.
  const ownPlugins = (path: string): string[] =>
    workspace
      .plugins()
      .map((plugin) => dirname(plugin.path))
      .filter((folder) => path.startsWith(folder + sep) && trust.allows(folder));

  const trustSaved = async (path: string, items: string[]): Promise<void> => {
    await workspace.reload();
    const isAloneIn = (item: string): boolean => item === dirname(path) && readdirSync(item).length === 1;
    const own = (await trust.pending()).filter((item) => items.includes(fileOfScript(item)) || isAloneIn(item));
    if (own.length) await trust.consent(own);
  };

  return Disposable.from(
    editor.onWillSaveTextDocument(({ document }) => {
      trustedOnSave.delete(document);
      if (document.uri.scheme !== "file") return;
      const path = realPath(document);
      const isConfiguration = workspace.watchedPaths().some((watched) => path.startsWith(watched));
      if (!isConfiguration || agentSaves.includes(path)) return;
      const plugins = ownPlugins(path);
      if (trust.trusted || plugins.length || trust.allows(path) || isNew(path))
        trustedOnSave.set(document, [path, ...plugins]);
    }),
    editor.onDidSaveTextDocument((document) => {
      const items = trustedOnSave.get(document);
      trustedOnSave.delete(document);
      if (items) trustSaved(realPath(document), items).catch(report);
    }),
  );
}
