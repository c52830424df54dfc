import type { ThreadEvent } from "#kernel/contracts/events";
import { endOfRun } from "#kernel/contracts/last-run";
import type { Session } from "#kernel/contracts/sessions";
import type { Invocation } from "./invocation.ts";
import { closingLines, promptWhenAsked } from "./one-shot.ts";
import { dismissIfEnded, leave, tellOfWaits } from "./other-process.ts";
import { RunPrinter } from "./run-printer.ts";
import { statusOfOutcome } from "./status.ts";
import { jsonLine } from "./text.ts";

/** From the message that started the turn, so a run that has paused or moved is whole. */
function lastTurn(events: readonly ThreadEvent[]): readonly ThreadEvent[] {
  return events.slice(
    Math.max(
      0,
      events.findLastIndex((event) => event.type === "user" && !event.steer),
    ),
  );
}

/** Shows a thread's run, whichever process has it, and returns the exit status. */
export async function attach(call: Invocation, session: Session): Promise<number> {
  const { out, err, signal, workspace } = call;
  if (call.attended && out.isTerminal && !call.json) return (await import("./repl/repl.ts")).runRepl(call, session);
  const thread = (call.actions.thread = session.thread.id);
  const printer = new RunPrinter(call);
  const print: Parameters<Session["onEvent"]>[0] = (event) =>
    call.json ? out.write(jsonLine(event.type === "run-start" ? { ...event, thread } : event)) : printer.print(event);
  for (const event of lastTurn(session.thread.activeEvents)) print(event);
  const undos = [
    session.onEvent(print),
    call.attended ? promptWhenAsked(call, session, () => undefined) : tellOfWaits(call, session),
  ];
  const outcome = await endOfRun(session, signal);
  for (const undo of undos) undo();
  if (!outcome) return leave(call, session);
  err.lines(closingLines(call, session, outcome));
  await dismissIfEnded(session, workspace);
  return statusOfOutcome(outcome);
}
