import { readdirSync, realpathSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { Disposable, type TextDocument, window, workspace as editor } from "vscode";
import { ifPresent } from "#kernel/api";
import type { AgentSaves } from "#kernel/contracts/editor";
import type { Workspace } from "#kernel/contracts/kernel";

export async function offerTrust(workspace: Workspace): Promise<void> {
  const pending = await workspace.trust.pending();
  const list = pending.map((path) => relative(workspace.root, path)).join("\n");
  const detail = `These can run programs with your rights and change what the agent may do. Read them first.\n\n${list}`;
  const question = "Trust this folder's SleepyCode configuration?";
  if (await window.showWarningMessage(question, { modal: true, detail }, "Trust")) await workspace.trust.grant(pending);
}

function realPath({ uri }: TextDocument): string {
  return ifPresent(() => realpathSync.native(uri.fsPath)) ?? uri.fsPath;
}

/** What the user saves in a trusted folder needs no second consent. What the agent saves does. */
export function consentOnSave(
  workspace: Workspace,
  agentSaves: AgentSaves,
  report: (error: unknown) => void,
): Disposable {
  const { trust } = workspace;
  const vouched = new WeakMap<TextDocument, string[]>();

  // A plugin is trusted as a whole folder, and saving one file must not carry someone else's change to another.
  const ownPlugins = (path: string): string[] =>
    workspace
      .plugins()
      .map((plugin) => dirname(plugin.path))
      .filter((folder) => path.startsWith(folder + sep) && trust.allows(folder));

  const grant = async (path: string, items: string[]): Promise<void> => {
    await workspace.reload();
    const isAloneIn = (item: string): boolean => item === dirname(path) && readdirSync(item).length === 1;
    const own = (await trust.pending()).filter((item) => items.includes(item) || isAloneIn(item));
    if (own.length) await trust.grant(own);
  };

  return Disposable.from(
    editor.onWillSaveTextDocument(({ document }) => {
      vouched.delete(document);
      if (document.uri.scheme !== "file") return;
      const path = realPath(document);
      const isConfiguration = workspace.watchedPaths().some((watched) => path.startsWith(watched));
      if (isConfiguration && trust.trusted && !agentSaves.includes(path))
        vouched.set(document, [path, ...ownPlugins(path)]);
    }),
    editor.onDidSaveTextDocument((document) => {
      const items = vouched.get(document);
      vouched.delete(document);
      if (items) grant(realPath(document), items).catch(report);
    }),
  );
}
