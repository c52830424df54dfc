// Registers the views of the manifests. A view's plugin is loaded when the view is first seen.
import { Disposable, EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, window } from "vscode";
import { messageOf, recordOf } from "#kernel/api";
import type { EditorView, EditorViewData, Tree, TreeNode } from "#kernel/contracts/editor";
import type { Contribution, Scope } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";
import { shownActions } from "../commands/shown-actions.ts";
import type { EditorWindow } from "./editor-window.ts";
import { editorId } from "../ids.ts";

export type View = Contribution<EditorViewData, EditorView>;

const DEBOUNCE_MS = 50;

function treeItem(node: TreeNode): TreeItem {
  const { id, label, description, tooltip, icon, color, context, action, children, expanded } = node;
  const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
  return Object.assign(new TreeItem(label, children ? (expanded ? Expanded : Collapsed) : None), {
    id,
    description,
    tooltip,
    contextValue: context,
    iconPath: icon && new ThemeIcon(icon, color ? new ThemeColor(color) : undefined),
    command: action ? { command: editorId(action), title: label, arguments: [node] } : undefined,
    accessibilityInformation: { label: [label, description].filter(Boolean).join(", ") },
  });
}

async function readTree(view: View, scope: Scope): Promise<Tree> {
  try {
    const code = await view.load();
    return "tree" in code ? await code.tree() : { nodes: [] };
  } catch (error) {
    // A click passes the node to runAction, which reads its label and command.
    const nodes = shownActions(scope, recordOf(error)).map(({ label, command, line, runnable }) => ({
      id: line,
      label,
      command,
      description: runnable ? undefined : line,
      icon: runnable ? "arrow-right" : "copy",
      action: "runAction",
    }));
    return { nodes, message: messageOf(error) };
  }
}

function registerTree(view: View, editorWindow: EditorWindow): Disposable {
  const changed = new EventEmitter<void>();
  let shown: Tree = { nodes: [] };
  let timer: NodeJS.Timeout | undefined;
  let readings = 0;
  const tree = window.createTreeView<TreeNode>(editorId(view.name), {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => node?.children ?? shown.nodes,
      getTreeItem: treeItem,
    },
  });
  let watching: Promise<Undo | undefined> | undefined;
  const stopWatching = (): void => {
    void watching?.then((undo) => undo?.());
    watching = undefined;
  };
  const read = async (): Promise<void> => {
    if (!tree.visible) return stopWatching();
    // A view that cannot load says so in its tree.
    watching ??= view
      .load()
      .then((code) => ("tree" in code ? code.watch?.(readSoon) : undefined))
      .catch(() => undefined);
    const reading = ++readings;
    // An empty tree shows the manifest's welcome, which has the buttons that fix the blocker.
    const fresh: Tree = editorWindow.blocker ? { nodes: [] } : await readTree(view, editorWindow.scope);
    if (reading !== readings) return;
    if (view.data.pollSeconds) readIn(view.data.pollSeconds * 1000);
    // Drawing again would close the menu or the tooltip that is open.
    if (JSON.stringify(fresh) === JSON.stringify(shown)) return;
    [shown, tree.message] = [fresh, fresh.message];
    changed.fire();
  };
  const readIn = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void read(), ms);
  };
  const readSoon = (): void => readIn(DEBOUNCE_MS);
  readSoon();
  const undos = [editorWindow.changes.add(readSoon), () => clearTimeout(timer), stopWatching];
  return Disposable.from(tree, tree.onDidChangeVisibility(readSoon), ...undos.map((undo) => new Disposable(undo)));
}

export function registerView(view: View, editorWindow: EditorWindow): Disposable {
  if (view.data.type === "tree") return registerTree(view, editorWindow);
  const fill = async (frame: unknown): Promise<void> => {
    const code = await view.load();
    if ("page" in code) code.page(frame);
  };
  if (view.data.place === "editor")
    return window.registerWebviewPanelSerializer(editorId(view.name), { deserializeWebviewPanel: fill });
  const options = { webviewOptions: { retainContextWhenHidden: true } };
  return window.registerWebviewViewProvider(editorId(view.name), { resolveWebviewView: fill }, options);
}
