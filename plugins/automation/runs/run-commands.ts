// The commands that act on one run, in whichever process has it.
import { codeOf, SleepyError, spelledOut } from "#kernel/api";
import { BACKGROUND } from "#kernel/contracts/background";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { isMoving, waitingQuestion } from "#kernel/contracts/last-run";
import type { Action } from "#kernel/contracts/problems";
import { RUN_LIST } from "#kernel/contracts/run-list";
import { deliver, type Session } from "#kernel/contracts/sessions";

const LIST: Action = { label: "List the runs", command: ["runs"] };
const ANSWERS: Action[] = [
  { label: "Approve", command: ["approve"] },
  { label: "Reject", command: ["reject"] },
];

async function sessionOf(input: CommandInput): Promise<Session> {
  const session = await input.session();
  if (session) return session;
  throw new SleepyError({ code: "usage.no-thread", problem: "This folder has no thread yet.", actions: [LIST] });
}

const isLive = (session: Session): boolean => session.state().running || Boolean(session.thread.writtenBy());

export async function attach(input: CommandInput): Promise<CommandResult> {
  return { switchTo: await sessionOf(input), attach: true };
}

/** A run that waits on a question has no next step. Undefined if no question takes the text. */
async function answer(session: Session, text: string): Promise<CommandResult | undefined> {
  const question = waitingQuestion(session);
  if (!question) return undefined;
  try {
    await deliver(session, { kind: "answer", callId: question.callId, text }, undefined, true);
  } catch (error) {
    if (codeOf(error) === "usage.no-question" || codeOf(error) === "thread.idle") return undefined;
    throw error;
  }
  const report = `Your message was sent as the answer to the agent's question: ${spelledOut(question.question)}`;
  return { text: report, json: { thread: session.thread.id, text: report, answered: question.question } };
}

export async function steer(input: CommandInput): Promise<CommandResult> {
  const session = await sessionOf(input);
  const text = input.text ?? input.args.join(" ");
  const { id } = session.thread;
  const answered = await answer(session, text);
  if (answered) return answered;
  if (isLive(session) || isMoving(session))
    return { text: "The agent reads your message at its next step.", intent: { kind: "steer", text } };
  const isParked = session.state().approval;
  throw new SleepyError({
    code: "usage.not-running",
    problem: `Your message was not sent, because ${isParked ? "the run is paused for an approval" : "nothing is running in this thread"}.`,
    actions: isParked
      ? [
          { label: "Approve, with your message as a note", command: ["approve", text] },
          { label: "Reject, with your message as a note", command: ["reject", text] },
        ]
      : input.surface === "cli"
        ? [{ label: "Send it as a prompt", command: ["--thread", id, "--", text] }]
        : [],
  });
}

export async function stop(input: CommandInput): Promise<CommandResult> {
  const session = await sessionOf(input);
  const thread = session.thread.id;
  if (isLive(session)) {
    input.dialogs.progress("Stopping the run");
    // It may have ended by itself meanwhile.
    await deliver(session, { kind: "cancel" }, undefined, true).catch((error: unknown) => {
      if (codeOf(error) !== "thread.idle") throw error;
    });
    // The user knows how it ended. If this fails, the run only stays on the list.
    await (await input.workspace.get(RUN_LIST)).dismiss(thread).catch(() => undefined);
    return { text: `Stopped ${thread}.`, json: { thread, stopped: true } };
  }
  const json = { thread, stopped: false };
  if (!session.state().approval) return { text: `Nothing is running in thread ${thread}.`, json };
  return {
    text: `Nothing is running in thread ${thread}. It stays paused until you answer its request.`,
    json,
    actions: [...ANSWERS, { label: "Take it off the list", command: ["runs", "dismiss", thread] }],
  };
}

export async function detach(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs, signal } = input;
  const session = await sessionOf(input);
  const thread = session.thread.id;
  const actions = [{ label: "Join it later", command: ["attach", thread] }];
  const { running, elsewhere } = session.state();
  if (running && !elsewhere) dialogs.progress("Moving to the background. A call that is running finishes first.");
  const moved = await (await workspace.get(BACKGROUND)).move(session, { signal }).catch((error: unknown) => {
    if (signal.aborted) return false;
    throw error;
  });
  if (!moved) return { text: signal.aborted ? undefined : "There is no run to continue.", json: { thread, moved } };
  return { text: "You can close this window. The run goes on.", json: { thread, moved }, actions };
}
