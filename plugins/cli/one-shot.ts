import type { RunOutcome } from "#kernel/contracts/events";
import type { Intent, Session } from "#kernel/contracts/sessions";
import { type Invocation, problemLines } from "./invocation.ts";
import { RunPrinter } from "./run-printer.ts";
import { errorLines, statusOfOutcome } from "./status.ts";
import { jsonLine } from "./text.ts";

/** Sends one intent, draws the run and gives the exit status. */
export async function runOnce(call: Invocation, session: Session, intent: Intent): Promise<number> {
  const { out, err, signal } = call;
  err.lines(await problemLines(call));
  signal.throwIfAborted();
  const printer = new RunPrinter(call);
  const cancel = (): void => void session.send({ kind: "cancel" }).catch(() => {});
  signal.addEventListener("abort", cancel);
  const undos = [
    () => signal.removeEventListener("abort", cancel),
    session.onEvent((event) => {
      if (!call.json) printer.print(event);
      else out.write(jsonLine(event.type === "run-start" ? { ...event, thread: session.thread.id } : event));
    }),
  ];
  if (call.attended) undos.push(attendWhenAsked(call, session, cancel));
  try {
    const outcome = await session.send(intent);
    err.lines(closingLines(call, session, outcome));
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
  const lines = error ? errorLines(error, err.paint) : ["Stopped."];
  const how = session.state().approval ? "To see the request and answer it" : "To go on";
  return [...lines, err.paint("dim", `${how}: sleepycode --thread ${session.thread.id}`)];
}
