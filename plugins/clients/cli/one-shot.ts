import { actionsOf, effectText, requestText } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { ApprovalRequest } from "#kernel/contracts/tools";
import { hasFlag } from "./flags.ts";
import { wasClosed } from "./interrupts.ts";
import { type Invocation, problemLines } from "./invocation.ts";
import { RunPrinter } from "./run-printer.ts";
import { errorLines, INTERRUPTED, statusOfOutcome } from "./status.ts";
import { jsonLine, plain } from "./text.ts";

/** Sends one intent, prints the run and returns the exit status. */
export async function runOnce(call: Invocation, session: Session, intent: Intent): Promise<number> {
  const { out, err, signal, actions } = call;
  err.lines(await problemLines(call));
  if (intent.kind === "prompt" && call.attended && !call.json)
    await (await import("./first-mode.ts")).askForFirstMode(call, session);
  if (hasFlag(call.line, "detach")) return (await import("./detach.ts")).runDetached(call, session, intent);
  const isHeld = session.thread.events.length > 0 && session.thread.writtenBy();
  const joined = isHeld ? new (await import("./join-run.ts")).JoinedRun(call, session, intent) : undefined;
  const canRedraw = out.isTerminal && !call.json && out.env.TERM !== "dumb";
  const replies = canRedraw ? new (await import("./reply-stream.ts")).ReplyStream(out) : undefined;
  signal.throwIfAborted();
  const waiting = session.state().approval?.request;
  let printer = new RunPrinter(call, waiting, replies);
  // A run that was handed to its owner ends with the owner's report. After a decision, --json prints that report alone.
  let printsReport = false;
  let exit = (_status: number): void => undefined;
  const exited = new Promise<number>((resolve) => (exit = resolve));
  void joined?.left().then(exit);
  const cancel = (): void => {
    const { running, elsewhere, approval } = session.state();
    // The session keeps the request in the log when its host closes.
    if (approval && wasClosed(signal)) return exit(INTERRUPTED);
    if (!elsewhere && (running || !joined)) session.send({ kind: "cancel" }).catch(() => {});
  };
  signal.addEventListener("abort", cancel);
  const undos = [
    () => signal.removeEventListener("abort", cancel),
    session.onState(() => {
      if (printsReport || (call.json && intent.kind !== "decide") || !session.state().handedOver) return;
      [printsReport, printer] = [true, new RunPrinter({ ...call, out: err }, waiting)];
    }),
    session.onEvent((event) => {
      if (event.type === "run-start") actions.thread = session.thread.id;
      if (event.type === "assistant") actions.allowRepeats();
      if (joined?.isQueued && event.type !== "queued") return;
      if (!call.json) printer.print(event);
      else if (!printsReport)
        out.write(jsonLine(event.type === "run-start" ? { ...event, thread: session.thread.id } : event));
    }),
  ];
  if (call.attended) undos.push(promptWhenAsked(call, session, cancel));
  try {
    const outcome = await Promise.race([
      session.send(intent, { id: joined?.id, onAccepted: () => joined?.accepted() }),
      exited,
    ]);
    if (typeof outcome === "number") return outcome;
    const { report } = outcome;
    if (!report || !printsReport) err.lines(closingLines(call, session, outcome));
    else if (call.json) out.write(jsonLine(report.json));
    else out.lines([plain(report.text), ...actions.show(actionsOf(report))]);
    return statusOfOutcome(outcome);
  } finally {
    for (const undo of undos) undo();
    await joined?.close();
  }
}

/** Loads the code that asks only once a run has something to ask. */
export function promptWhenAsked(call: Invocation, session: Session, cancel: () => void): () => void {
  let hiding: Promise<(() => void) | void> | undefined;
  const stop = session.onState(() => {
    const { approval, question } = session.state();
    if (!approval && !question) return;
    stop();
    hiding = import("./tui/temporary-screen.ts")
      .then(({ promptDuringRun }) => promptDuringRun(call.err, session))
      .catch(cancel);
  });
  return () => (stop(), void hiding?.then((hide) => hide?.()));
}

/** The error of a run that paused for the request already gives the reason. */
function requestLines(request: ApprovalRequest, error: RunOutcome["error"]): string[] {
  const parts = error?.code === "paused.approval" ? new Set(request.effects.map(effectText)) : [requestText(request)];
  return [...parts].flatMap((part) => part.split("\n"));
}

export function closingLines({ err, actions }: Invocation, session: Session, { status, error }: RunOutcome): string[] {
  if (status === "done") return [];
  actions.thread = session.thread.id;
  const { approval } = session.state();
  const request = approval ? requestLines(approval.request, error) : [];
  return [
    ...request.map((line) => `  ${line}`),
    ...(error ? errorLines(error, err.paint, actions.show) : ["Stopped."]),
    // This adds nothing if the error has the same action.
    ...actions.show([{ label: approval ? "Answer in a chat" : "Continue", command: ["continue"] }]),
  ];
}
