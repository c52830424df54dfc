// What the terminal says and does about a run that another process has.
import { exactRequestId, spelledOut } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { hasEndedInBackground } from "#kernel/contracts/last-run";
import { RUN_LIST } from "#kernel/contracts/run-list";
import type { Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import type { Invocation } from "./invocation.ts";
import { INTERRUPTED } from "./status.ts";

/** Says that the run is not stopped, and returns the exit status for Ctrl-C. */
export function leave({ err, actions }: Pick<Invocation, "err" | "actions">, { thread }: Session): number {
  actions.allowRepeats();
  err.lines([
    `The run goes on in ${thread.writtenBy() ?? "the background"}.`,
    ...actions.show([
      { label: "Join it", command: ["attach", thread.id] },
      { label: "Stop it", command: ["stop", thread.id] },
    ]),
  ]);
  return INTERRUPTED;
}

/** Nobody can be asked here, and a run that waits in silence would look like a hang. */
export function tellOfWaits({ err, actions }: Invocation, session: Session): Undo {
  let told: string | undefined;
  return session.onState(() => {
    const { elsewhere, approval, question } = session.state();
    const subject = approval ? exactRequestId(approval.request) : question?.callId;
    if (!elsewhere || subject === told) return;
    if (!(told = subject)) return;
    const { id } = session.thread;
    const text = approval
      ? `approval: ${approval.request.question ?? approval.request.title}`
      : `an answer: ${question?.question}`;
    actions.allowRepeats();
    err.lines([
      err.paint("yellow", `The run is waiting for ${spelledOut(text)}`),
      ...actions.show([{ label: "Answer in a terminal", command: ["attach", id] }]),
    ]);
  });
}

/** The user has now seen how the run ended. If this fails, the run only stays on the list. */
export async function dismissIfEnded(session: Session, workspace: Workspace): Promise<void> {
  if (hasEndedInBackground(session))
    await workspace
      .find(RUN_LIST)
      .then((runs) => runs?.dismiss(session.thread.id))
      .catch(() => undefined);
}
