import { exactRequestId } from "#kernel/api";
import type { Question } from "#kernel/contracts/events";
import { isMoving } from "#kernel/contracts/last-run";
import type { Intent, Session, SessionState } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import type { ApprovalRequest } from "#kernel/contracts/tools";
import { askApproval, requestLines } from "./approval.ts";
import { Prompts } from "./prompts.ts";
import type { Screen } from "./screen.ts";

/** What a chat adds, which has an editor beneath the request. */
interface ChatBeneath {
  putAside(question: Question): void;
  /** Takes what was being typed into a request that has gone. */
  giveBack(text: string): void;
}

/** Shows the session's approvals and questions, and hides one that was answered somewhere else. */
export function showRequests(
  session: Session,
  screen: Screen,
  send: (intent: Intent) => Promise<unknown>,
  chat?: ChatBeneath,
): Undo {
  let current: { subject: string; asking: AbortController } | undefined;
  let printed: string | undefined;
  // A run that moves asks for its approval again.
  const print = (request: ApprovalRequest): void => {
    const lines = requestLines(request, screen.output.paint);
    const isRepeat = printed === (printed = [request.callId, ...lines].join("\n"));
    screen.output.lines(isRepeat ? lines.slice(0, isMoving(session) ? 0 : 1) : lines);
  };
  const update = (): void => {
    const state = session.state();
    // The same request is a new object when it comes from the log, or from another process.
    const subject = state.approval ? exactRequestId(state.approval.request) : state.question?.callId;
    if (subject === current?.subject) return;
    current?.asking.abort();
    current = subject === undefined ? undefined : { subject, asking: new AbortController() };
    if (!current) return;
    const { signal } = current.asking;
    const prompts = new Prompts(screen, signal, { isOverChat: Boolean(chat) });
    if (state.approval) print(state.approval.request);
    void ask(state, screen, prompts).then(async (intent) => {
      if (signal.aborted) return prompts.unsent ? chat?.giveBack(prompts.unsent) : undefined;
      // Escape closes a list, and must not stop another process's run by accident.
      if (!intent && state.question && session.state().elsewhere) return chat?.putAside(state.question);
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
  prompts: Prompts,
): Promise<Intent | undefined> {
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
