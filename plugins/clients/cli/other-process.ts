// What the terminal says and does about a run that another process has.
import { exactRequestId, spelledOut, stricterOf } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { hasEndedInBackground, isMoving, TAKE_OVER_MS, waitingQuestion } from "#kernel/contracts/last-run";
import { RUN_LIST } from "#kernel/contracts/run-list";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import type { Invocation } from "./invocation.ts";
import { INTERRUPTED } from "./status.ts";
import { plain } from "./text.ts";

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

/** Between two processes the thread is free, and a command would start a run of its own on it. */
export async function endOfMove(session: Session, signal: AbortSignal): Promise<void> {
  if (!isMoving(session)) return;
  const undos: (Undo | undefined)[] = [];
  await new Promise<unknown>((resolve) => {
    const timer = setTimeout(resolve, TAKE_OVER_MS);
    signal.addEventListener("abort", resolve);
    undos.push(
      () => clearTimeout(timer),
      session.onState(() => isMoving(session) || resolve(undefined)),
      session.follow?.(),
    );
  });
  for (const undo of undos) undo?.();
  signal.throwIfAborted();
}

/** Call it once the other process has taken the intent, because its settings are known only then. */
export function tellOfLooserMode({ err, workspace }: Invocation, session: Session, { kind }: Intent): void {
  if (kind !== "prompt" && kind !== "steer") return;
  const [mode, own] = [session.setting("approvalMode"), session.setting("approvalMode", { own: true })];
  if (stricterOf(workspace.settings.schemas.approvalMode, mode, own) === mode) return;
  const warning = `warning: Your message runs in this run's approval mode, ${String(mode)}, which is looser than yours. To make the run stricter, send a message with --approval ${String(own)}.`;
  err.lines([err.paint("yellow", plain(warning))]);
}

export function tellOfWait({ err, actions }: Invocation, session: Session): void {
  const [{ approval }, question, { id }] = [session.state(), waitingQuestion(session), session.thread];
  if (!approval && !question) return;
  const text = approval
    ? `approval: ${approval.request.question ?? approval.request.title}`
    : `an answer: ${question?.question}`;
  actions.allowRepeats();
  err.lines([
    err.paint("yellow", `The run is waiting for ${spelledOut(text)}`),
    ...actions.show([
      ...(approval ? [] : [{ label: "Answer", command: ["steer", "--thread", id, "ANSWER"] }]),
      { label: "Answer in a terminal", command: ["attach", id] },
    ]),
  ]);
}

/** Nobody can be asked here, and a run that waits in silence would look like a hang. */
export function tellOfWaits(call: Invocation, session: Session): Undo {
  let told: string | undefined;
  return session.onState(() => {
    const { elsewhere, approval, question } = session.state();
    const subject = approval ? exactRequestId(approval.request) : question?.callId;
    if (!elsewhere || subject === told) return;
    if ((told = subject)) tellOfWait(call, session);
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
