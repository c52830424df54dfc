import { actionsOf, requestText } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Intent, Session } from "#kernel/contracts/sessions";
import { shellActions } from "./actions.ts";
import { type Invocation, problemLines } from "./invocation.ts";
import { RunPrinter } from "./run-printer.ts";
import { errorLines, statusOfOutcome } from "./status.ts";
import { jsonLine, plain } from "./text.ts";

/** Sends one intent, draws the run and gives the exit status. */
export async function runOnce(call: Invocation, session: Session, intent: Intent): Promise<number> {
  const { out, err, signal } = call;
  err.lines(await problemLines(call));
  signal.throwIfAborted();
  let printer = new RunPrinter(call);
  // A run in its owner's hands ends with the owner's report. After a decision, --json prints that report alone.
  let printsReport = false;
  const cancel = (): void => void session.send({ kind: "cancel" }).catch(() => {});
  signal.addEventListener("abort", cancel);
  const undos = [
    () => signal.removeEventListener("abort", cancel),
    session.onState(() => {
      if (printsReport || (call.json && intent.kind !== "decide") || !session.state().handedOver) return;
      [printsReport, printer] = [true, new RunPrinter({ ...call, out: err })];
    }),
    session.onEvent((event) => {
      if (!call.json) printer.print(event);
      else if (!printsReport)
        out.write(jsonLine(event.type === "run-start" ? { ...event, thread: session.thread.id } : event));
    }),
  ];
  if (call.attended) undos.push(attendWhenAsked(call, session, cancel));
  try {
    const outcome = await session.send(intent);
    const { report } = outcome;
    if (!report || !printsReport) err.lines(closingLines(call, session, outcome));
    else if (call.json) out.write(jsonLine(report.json));
    else out.lines([plain(report.text), ...shellActions(actionsOf(report))]);
    return statusOfOutcome(outcome);
  } finally {
    for (const undo of undos) undo();
  }
}

/** Loads the code that asks only once a run has something to ask. */
function attendWhenAsked(call: Invocation, session: Session, cancel: () => void): () => void {
  const stop = session.onState(() => {
    const { approval, question } = session.state();
    if (!approval && !question) return;
    stop();
    import("./tui/passing-screen.ts").then(({ attendRun }) => attendRun(call.err, session)).catch(cancel);
  });
  return stop;
}

function closingLines({ err }: Invocation, session: Session, { status, error }: RunOutcome): string[] {
  if (status === "done") return [];
  const lines = error ? errorLines(error, err.paint, shellActions) : ["Stopped."];
  const { approval } = session.state();
  const how = approval ? "To answer it in a chat" : "To go on";
  const request = approval ? requestText(approval.request).split("\n") : [];
  return [
    ...request.map((line) => `  ${line}`),
    ...lines,
    err.paint("dim", `${how}: sleepycode --thread ${session.thread.id}`),
  ];
}
