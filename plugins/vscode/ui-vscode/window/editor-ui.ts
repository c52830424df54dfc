import type { Range, Uri, Webview } from "vscode";
import { SleepyError } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import type { EditorUi } from "#kernel/contracts/editor";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";
import { loadPage } from "../chat/page.ts";
import { shownActions } from "../commands/shown-actions.ts";
import { withDialogs } from "./dialogs.ts";
import type { Documents } from "./documents.ts";
import type { EditorWindow } from "./editor-window.ts";
import type { PageTabs } from "./page-tabs.ts";

/** The window's service for the other VS Code plugins. */
export function editorUi(
  editorWindow: EditorWindow,
  documents: Documents,
  pageTabs: () => Promise<PageTabs>,
): EditorUi {
  const workspaceOf = async (session?: Session): Promise<Workspace> =>
    session ? (await editorWindow.folder()).conversations.workspaceOf(session) : editorWindow.workspace();
  return {
    workspace: workspaceOf,
    useFolder: (path) => editorWindow.useFolder(path),
    session: async () => (await editorWindow.chat()).session,
    sessionOf: async (threadId) => (await (await editorWindow.folder()).conversations.get(threadId)).session,
    shownSessions: () => editorWindow.openFolder?.conversations.shown ?? [],
    async showThread(threadId, where) {
      const folder = await editorWindow.folder();
      if (where !== "tab") return folder.show(threadId);
      // A tab would show a new chat in place of a thread that was deleted.
      await folder.conversations.get(threadId);
      const tab = folder.pagesShowing(threadId).find((page) => page !== editorWindow.sidebar);
      return tab ? tab.reveal() : void editorWindow.openTab(threadId);
    },
    async compose(input, { send, newThread } = {}) {
      const chat = await editorWindow.chat(newThread ? editorWindow.sidebar : undefined);
      if (newThread) chat.show(await chat.conversations.create());
      if (send) void chat.send({ kind: "prompt", ...input });
      else chat.page.deliver({ type: "compose", input });
      await chat.page.reveal();
    },
    attachmentOf: async (address, range) =>
      (await import("../chat/attach.ts")).attachmentAt(
        await editorWindow.workspace(),
        address as Uri,
        range as Range | undefined,
      ),
    runCommand: async (words, options) =>
      (await import("../commands/run-in-window.ts")).runInWindow(editorWindow, words, options),
    async callCommand(words, given) {
      const { callCommand } = await import("#kernel/contracts/call-command");
      const session = async (): Promise<Session> => given ?? (await editorWindow.chat()).session;
      const workspace = await workspaceOf(actsOnThread({ command: words[0].split(" ") }) ? await session() : given);
      const result = await withDialogs((dialogs, signal) =>
        callCommand(words, { workspace, dialogs, signal, session }),
      );
      if (result) return result;
      throw new SleepyError({
        code: "usage.unknown-command",
        problem: `The plugin that provides the command "${words[0]}" is disabled.`,
        next: "Enable it in Settings, under Plugins.",
      });
    },
    shownActions: (...sources) => shownActions(editorWindow.scope, ...sources),
    runAction: async (action) => (await import("../commands/run-in-window.ts")).runOrCopy(editorWindow, action),
    withDialogs,
    loadPage: (webview, plugin) => loadPage(webview as Webview, editorWindow.assets, plugin),
    openPage: async (address) => (await pageTabs()).open(address),
    showChanges: async (...args) => (await pageTabs()).changes.show(...args),
    closeChanges: async (title) => (await pageTabs()).changes.close(title),
    showText: (name, text) => documents.showReport(name, text),
    openText: (view, name) => documents.open(view, name),
    mayOpenTab: async () =>
      (await import("./unasked-tabs.ts")).mayOpenTab(editorWindow.openFolder?.isWatchingChat ?? false),
    report: editorWindow.notifications.report,
    notify: (text, actions) => editorWindow.notifications.inform(text, actions),
    advice: (text) => text,
    onChange: (listener) => editorWindow.changes.add(listener),
    onThreadEvent: (listener) => editorWindow.threadEvents.add(listener),
    close: async () => (await import("./closing.ts")).closeWindow(editorWindow),
  };
}
