import type { Range, Uri, Webview } from "vscode";
import type { EditorUi } from "#kernel/contracts/editor";
import { editorAdvice } from "./advice.ts";
import { report, withDialogs } from "./dialogs.ts";
import type { Documents } from "./documents.ts";
import type { EditorWindow } from "./editor-window.ts";
import { loadPage } from "./page.ts";

/** What the other VS Code plugins get of the window. */
export function editorUi(editorWindow: EditorWindow, documents: Documents): EditorUi {
  return {
    workspace: () => editorWindow.workspace(),
    useFolder: (path) => editorWindow.useFolder(path),
    session: async () => (await editorWindow.chat()).session,
    sessionOf: async (threadId) => (await (await editorWindow.folder()).conversations.get(threadId)).session,
    shownSessions: () => editorWindow.openFolder?.conversations.shown ?? [],
    async showThread(threadId, where) {
      const folder = await editorWindow.folder();
      if (where !== "tab") return folder.show(threadId);
      const tab = folder.pagesShowing(threadId).find((page) => page !== editorWindow.sidebar);
      return tab ? tab.reveal() : editorWindow.openTab(threadId);
    },
    async compose(input, { send, newThread } = {}) {
      const chat = await editorWindow.chat(newThread ? editorWindow.sidebar : undefined);
      if (newThread) chat.show(await chat.conversations.create());
      if (send) void chat.send({ kind: "prompt", ...input });
      else chat.page.deliver({ type: "compose", input });
      await chat.page.reveal();
    },
    attachmentOf: async (address, range) =>
      (await import("./attach.ts")).attachmentAt(
        await editorWindow.workspace(),
        address as Uri,
        range as Range | undefined,
      ),
    runCommand: async (words, options) => (await import("./run-command.ts")).runInWindow(editorWindow, words, options),
    withDialogs,
    loadPage: (webview, plugin) => loadPage(webview as Webview, editorWindow.assets, plugin),
    showText: (name, text) => documents.showReport(name, text),
    openText: (view, name) => documents.open(view, name),
    report,
    advice: editorAdvice,
    onChange: (listener) => editorWindow.changes.add(listener),
    onThreadEvent: (listener) => editorWindow.threadEvents.add(listener),
  };
}
