import { env, window } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_STARTUP, EDITOR_UI } from "#kernel/contracts/editor";
import type { ThreadEvent } from "#kernel/contracts/events";
import { NOTIFIER } from "#kernel/contracts/notifications";
import type { Session } from "#kernel/contracts/sessions";
import { THREADS } from "#kernel/contracts/threads";

function newsOf(event: ThreadEvent): string | undefined {
  if (event.type === "approval-request") return `Needs approval: ${event.title}`;
  if (event.type === "question") return "Has a question for you.";
  if (event.type !== "run-end" || event.status === "cancelled") return undefined;
  return event.status === "done"
    ? "Finished."
    : `${event.status === "failed" ? "Failed" : "Paused"}: ${event.error?.problem}`;
}

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  const notify = async (session: Session, event: ThreadEvent): Promise<void> => {
    const news = newsOf(event);
    if (!news || (window.state.focused && ui.shownSessions().includes(session))) return;
    const workspace = await ui.workspace();
    if (!workspace.settings.get("systemNotifications")) return;
    const { name } = (await workspace.get(THREADS)).summary(session.thread.id);
    const failure = await (await workspace.find(NOTIFIER))?.notify(`SleepyCode: ${name}`, news);
    // A remote host's desktop is not the user's. The chat has its own notice for a thread that waits.
    if ((failure || env.remoteName) && event.type === "run-end")
      await ui.withDialogs(async (dialogs) => dialogs.inform(`"${name}": ${news}`));
  };
  context.bind(EDITOR_STARTUP, "notifications", () =>
    context.onDispose(
      ui.onThreadEvent(({ session, event }) => void notify(session, event).catch((error: unknown) => ui.report(error))),
    ),
  );
}
