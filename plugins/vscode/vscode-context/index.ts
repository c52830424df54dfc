import { window } from "vscode";
import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS, type AttachmentProvider } from "#kernel/contracts/attachments";
import { EDITOR_STARTUP } from "#kernel/contracts/editor";
import { TerminalActivity } from "./terminal.ts";

export function activate(context: PluginContext): void {
  const activity = new TerminalActivity();
  context.bind(EDITOR_STARTUP, "terminal-activity", () => {
    const listeners = [
      window.onDidStartTerminalShellExecution(({ execution }) => activity.record(execution)),
      window.onDidEndTerminalShellExecution(({ execution, exitCode }) => activity.end(execution, exitCode)),
    ];
    for (const listener of listeners) context.onDispose(() => listener.dispose());
  });
  context.bind(ATTACHMENT_KINDS, "terminal", { resolve: async () => [{ label: "terminal", text: activity.text() }] });
  for (const name of ["symbol", "problems", "selection", "editors"] as const) {
    const provider = async (): Promise<AttachmentProvider> => (await import("./kinds.ts")).KINDS[name];
    context.bind(ATTACHMENT_KINDS, name, {
      suggest: async (...args) => (await provider()).suggest?.(...args) ?? [],
      resolve: async (...args) => (await provider()).resolve(...args),
    });
  }
}
