import { exactRequestId } from "#kernel/api";
import type { Question } from "#kernel/contracts/events";
import type { Intent, Session, SessionState } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import { askApproval } from "./approval.ts";
import { Prompts } from "./prompts.ts";
import type { Screen } from "./screen.ts";

/** Shows the session's approvals and questions, and hides one that was answered somewhere else. */
export function showRequests(
  session: Session,
  screen: Screen,
  send: (intent: Intent) => Promise<unknown>,
  onPutAside?: (question: Question) => void,
): Undo {
  let current: { subject: string; asking: AbortController } | undefined;
  const update = (): void => {
    const state = session.state();
    // The same request is a new object when it comes from the log, or from another process.
    const subject = state.approval ? exactRequestId(state.approval.request) : state.question?.callId;
    if (subject === current?.subject) return;
    current?.asking.abort();
    current = subject === undefined ? undefined : { subject, asking: new AbortController() };
    if (!current) return;
    const { signal } = current.asking;
    void ask(state, screen, signal).then(async (intent) => {
      if (signal.aborted) return;
      // Escape closes a list, and must not stop another process's run by accident.
      if (!intent && state.question && session.state().elsewhere) return onPutAside?.(state.question);
      await send(intent ?? { kind: "cancel" });
      // The answer was refused, for example because it mentions a protected file, so the question is asked again.
      if (intent?.kind !== "answer" || signal.aborted) return;
      current = undefined;
      update();
    });
  };
  const stop = session.onState(update);
  update();
  return () => {
    stop();
    current?.asking.abort();
  };
}

async function ask(
  { approval, question }: SessionState,
  screen: Screen,
  signal: AbortSignal,
): Promise<Intent | undefined> {
  const prompts = new Prompts(screen, signal);
  if (approval) {
    const decision = await askApproval(approval.request, prompts, screen);
    return decision && { kind: "decide", callId: exactRequestId(approval.request), ...decision };
  }
  const text = question && (await askQuestion(question, prompts));
  return text === undefined ? undefined : { kind: "answer", callId: question?.callId, text };
}

async function askQuestion({ question, options = [], opens }: Question, prompts: Prompts): Promise<string | undefined> {
  if (!options.length) return prompts.input(question);
  const choices = [
    ...options.map((option) => ({ value: option, label: option })),
    { value: "", label: "Something else…" },
  ];
  const picked = await prompts.pick(question, choices);
  if (opens && picked === opens.option) (await import("../open-url.ts")).openInBrowser(opens.url);
  return picked === "" ? prompts.input("Your answer:") : picked;
}
