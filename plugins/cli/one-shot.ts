import type { RunOutcome } from "#kernel/contracts/events";
import type { Intent, Session } from "#kernel/contracts/sessions";
import { type Invocation, problemLines } from "./invocation.ts";
import { RunPrinter } from "./run-printer.ts";
import { errorLines, statusOfOutcome } from "./status.ts";
import { jsonLine, spelledOut } from "./text.ts";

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
  try {
    const outcome = await session.send(intent);
    err.lines(closingLines(call, session, outcome));
    return statusOfOutcome(outcome);
  } finally {
    for (const undo of undos) undo();
  }
}

function closingLines({ err }: Invocation, session: Session, { status, error }: RunOutcome): string[] {
  if (status === "done") return [];
  const thread = `--thread ${session.thread.id}`;
  const waiting = status === "paused" ? session.state().approval?.request : undefined;
  const lines = error ? errorLines(error, err.paint) : ["Stopped."];
  if (!waiting) return [...lines, err.paint("dim", `To go on: sleepycode ${thread}`)];
  const title = spelledOut(waiting.title);
  return [
    ...(error?.problem.includes(title) ? [] : [`Waiting for approval: ${title}`]),
    ...lines,
    err.paint("dim", `To be asked, run in a terminal: sleepycode ${thread}`),
  ];
}
