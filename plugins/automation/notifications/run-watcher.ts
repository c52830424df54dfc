// Decides which waits and endings of a run the user is told about.
import { spelledOut } from "#kernel/api";
import { type EventOf, MOVED_TO_BACKGROUND, type RunOutcome, type ThreadEvent } from "#kernel/contracts/events";
import type { RunNews, RunNewsKind } from "#kernel/contracts/notifications";
import type { Run, RunHook } from "#kernel/contracts/runs";
import { type Session, SESSIONS } from "#kernel/contracts/sessions";
import { THREADS, type Threads } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { HEADLINES } from "./message.ts";
import type { Notifications } from "./notifier.ts";

type Request = EventOf<"approval-request" | "question">;

const isRequest = (event: ThreadEvent): event is Request =>
  event.type === "approval-request" || event.type === "question";
const identityOf = (request: Request): string =>
  `${request.callId} ${request.type === "question" ? request.question : request.fingerprint}`;

export function runHook(notifier: Notifications): RunHook {
  const watchers = new WeakMap<Run, RunWatcher>();
  return {
    async onStart(run) {
      const start = run.thread.events.findLast((event) => event.type === "run-start");
      // A subagent asks through its parent, and an owner such as a task reports its own result.
      if (run.parent || start?.owner) return;
      const [sessions, threads] = [await run.scope.get(SESSIONS), await run.scope.get(THREADS)];
      const parts = { run, notifier, threads, session: sessions.open(run.thread.id) };
      watchers.set(run, new RunWatcher({ ...parts, isInBackground: Boolean(start?.background) }));
    },
    async onEnd(run, outcome) {
      watchers.get(run)?.end(outcome);
      await notifier.finishIfClosed();
    },
  };
}

interface Parts {
  run: Run;
  session: Session;
  threads: Threads;
  notifier: Notifications;
  isInBackground: boolean;
}

class RunWatcher {
  /** When the user last sent a message or an answer. */
  private lastHeardAt: number;
  /** Set while a request waits. */
  private timer?: NodeJS.Timeout;
  private readonly undos: Undo[];

  constructor(private readonly parts: Parts) {
    const { session } = parts;
    this.lastHeardAt = askedAt(this.events);
    this.undos = [
      session.onEvent((event) => {
        if (event.type === "queued") this.lastHeardAt = Date.now();
        if ("seq" in event && isRequest(event) && parts.run.attended) this.waitFor(event);
      }),
      session.onState(() => {
        const { approval, question } = session.state();
        if (this.timer && !approval && !question) this.stopWaiting();
      }),
    ];
  }

  end({ status, error }: RunOutcome): void {
    for (const undo of this.undos) undo();
    clearTimeout(this.timer);
    if ((status === "cancelled" && !error) || error?.code === MOVED_TO_BACKGROUND) return;
    if (error?.code === "paused.approval")
      return this.tellRequest(this.events.findLast((event) => event.type === "approval-request"));
    const { run, session } = this.parts;
    if (status === "done" && session.state().queue.some(({ held }) => !held)) return;
    const isParked = status === "paused" && !run.attended;
    if (!isParked && Date.now() - this.lastHeardAt < this.patienceMs) return;
    const text = error?.problem ?? this.events.findLast((event) => event.type === "assistant")?.text;
    this.tell(
      ({ done: "finished", paused: "limit", failed: "failed", cancelled: "failed" } as const)[status],
      text,
      error?.code,
    );
  }

  private get events(): readonly ThreadEvent[] {
    return this.parts.run.thread.activeEvents;
  }

  /** How long a user who has gone quiet is taken to be still watching. */
  private get patienceMs(): number {
    const { run, isInBackground } = this.parts;
    return isInBackground ? 0 : run.settings.get("notifyAfterSeconds") * 1000;
  }

  private waitFor(request: Request): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.tellRequest(request), this.patienceMs);
  }

  private stopWaiting(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.lastHeardAt = Date.now();
  }

  /** A request is logged again when its run moves or is resumed, and the user hears of it only once. */
  private tellRequest(request: Request | undefined): void {
    const { events } = this;
    const step = events.slice(events.findLastIndex(({ type }) => type === "assistant" || type === "approval") + 1);
    const told = new Set(step.flatMap((event) => (event.type === "notified" ? event.about : [])));
    const wasTold = (event: ThreadEvent): boolean =>
      isRequest(event) && told.has(event.seq) && identityOf(event) === (request && identityOf(request));
    if (!request || step.some(wasTold)) return;
    if (request.type === "question") this.tell("question", request.question);
    else this.tell("approval", request.question ?? request.title);
    try {
      this.parts.run.log.append({ type: "notified", about: request.seq });
    } catch {
      // If the log cannot be written, the run's next event says so.
    }
  }

  private tell(kind: RunNewsKind, text: string | undefined, code?: string): void {
    const { run, session, notifier, isInBackground } = this.parts;
    const news: RunNews = { kind, thread: run.thread.id, code, details: { name: this.threadName(), text } };
    notifier.announce(news, session);
    // In the foreground, the client does this.
    if (isInBackground)
      void notifier.notify(`SleepyCode: ${news.details.name}`, `The run ${HEADLINES[kind]}. ${spelledOut(text ?? "")}`);
  }

  /** A list's name for a thread may end in the middle of a secret, so the whole prompt takes its place. */
  private threadName(): string {
    const { run, threads } = this.parts;
    const prompt =
      run.thread.events
        .find((event) => event.type === "user")
        ?.text.replace(/\s+/g, " ")
        .trim() ?? "";
    const { name } = threads.summary(run.thread.id);
    return prompt.startsWith(name) ? prompt : name;
  }
}

/** When the user asked for the run that is starting. A queued message was written during an earlier one. */
function askedAt(events: readonly ThreadEvent[]): number {
  const opening = events.findLast(({ type }) => type === "user" || type === "run-end");
  const isQueued = opening?.type === "user" && opening.queueId;
  return (isQueued ? events.findLast((event) => event.type === "queued" && !event.held)?.at : undefined) ?? Date.now();
}
