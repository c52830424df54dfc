import { env, window } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { MOVED_TO_BACKGROUND, type ThreadEvent } from "#kernel/contracts/events";
import { NOTIFIER } from "#kernel/contracts/notifications";
import type { Session } from "#kernel/contracts/sessions";
import { THREADS } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";

function messageFor(event: ThreadEvent): string | undefined {
  if (event.type === "approval-request") return `Needs approval: ${event.question ?? event.title}`;
  if (event.type === "question") return "Has a question for you.";
  if (event.type !== "run-end" || event.status === "cancelled" || event.error?.code === MOVED_TO_BACKGROUND)
    return undefined;
  return event.status === "done"
    ? "Finished."
    : `${event.status === "failed" ? "Failed" : "Paused"}: ${event.error?.problem}`;
}

@injectable()
class ThreadNotifier {
  constructor(@inject(EDITOR_UI) private readonly ui: EditorUi) {}

  start(): Undo {
    return this.ui.onThreadEvent(
      ({ session, event }) => void this.notify(session, event).catch((error: unknown) => this.ui.report(error)),
    );
  }

  private async notify(session: Session, event: ThreadEvent): Promise<void> {
    const message = messageFor(event);
    // The process that has the run sends its own notifications.
    if (session.state().elsewhere) return;
    if (!message || (window.state.focused && this.ui.shownSessions().includes(session))) return;
    const workspace = await this.ui.workspace(session);
    if (!workspace.settings.get("systemNotifications")) return;
    const { name } = (await workspace.get(THREADS)).summary(session.thread.id);
    const failure = await (await workspace.find(NOTIFIER))?.notify(`SleepyCode: ${name}`, message);
    // A remote host's desktop is not the user's. The chat has its own notice for a thread that waits.
    if ((failure || env.remoteName) && event.type === "run-end")
      // The error's own actions apply to the open chat, so they are offered only in the thread.
      this.ui.notify(`"${name}": ${message}`, [
        { label: "Show the thread", command: ["threads", "open", session.thread.id] },
      ]);
  }
}

export function activate(context: PluginContext): void {
  const notifier = context.create(ThreadNotifier);
  context.bind(EDITOR_STARTUP, "notifications", () => context.onDispose(notifier.start()));
}
