// A run that a task or another owner started is continued by that owner, whichever client asks for it.
import { SleepyError } from "#kernel/api";
import type { LiveEvent, RunOutcome } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { deliver, type Intent, type OwnedRun, RUN_OWNERS, type Session } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Thread } from "#kernel/contracts/threads";
import { asCancelled, busy } from "./locked-work.ts";
import { isUnfinished, lastStart, noApproval, openTurn, requestFor } from "./log-state.ts";
import type { Delivery } from "./sending.ts";

const continuesRun = ({ kind }: Intent): boolean => kind === "decide" || kind === "resume";

/** An old log has neither `terms` nor `owner`, so the owners are asked. */
function mayHaveOwner({ activeEvents, header }: Thread): boolean {
  const start = lastStart(activeEvents);
  return Boolean(start && (start.owner || header.parent || (!start.terms && isUnfinished(activeEvents))));
}

/** Undefined when the intent may start a run of the user's own. */
async function claim(thread: Thread, intent: Intent, workspace: Workspace): Promise<OwnedRun | undefined> {
  thread.refresh();
  if (intent.kind === "decide") requestFor(thread.activeEvents, intent.callId);
  const owner = lastStart(thread.activeEvents)?.owner;
  for (const contribution of await workspace.contributions(RUN_OWNERS)) {
    const owned = (!owner || owner.kind === contribution.name) && (await (await contribution.load())(thread, intent));
    if (owned) return owned;
  }
  if (!continuesRun(intent) || !isUnfinished(thread.activeEvents)) return undefined;
  const { parent } = thread.header;
  if (parent)
    throw new SleepyError({
      code: "usage.owned-run",
      problem: "This thread belongs to a subagent, which can run only as part of the run that started it.",
      next: `Approve or continue it in thread ${parent}.`,
    });
  if (!owner) return undefined;
  throw new SleepyError({
    code: "usage.owned-run",
    problem: `This run was part of the ${owner.kind} ${owner.id}, which has been closed or is not available here.`,
    next: "Send a new message to start a new run.",
  });
}

interface HandedOverRun {
  abort: AbortController;
  outcome: Promise<RunOutcome>;
  /** The owner's, once it has opened the thread. */
  session?: Session;
}

interface RequestingSession {
  chosen(): SettingOverrides;
  emit(event: LiveEvent): void;
  onChange(): void;
}

/** Hands one session's intents to the owner of its thread, and shows the owner's run in that session. */
export class HandOver {
  /** Set while the owners are asked whether the thread is theirs. It never rejects. */
  claiming?: Promise<unknown>;
  current?: HandedOverRun;

  constructor(
    private readonly thread: Thread,
    private readonly workspace: Workspace,
    private readonly requester: RequestingSession,
  ) {}

  /** Gives the intent to the thread's owner, or else to `unowned`. Either has started it before another intent is taken. */
  async send(intent: Intent, { accept }: Delivery, unowned: () => Promise<RunOutcome>): Promise<RunOutcome> {
    if (["cancel", "answer", "unqueue"].includes(intent.kind) || !mayHaveOwner(this.thread)) return unowned();
    const claimed = claim(this.thread, intent, this.workspace);
    const started = claimed.then((owned) => ({ outcome: owned ? this.start(owned, accept) : unowned() }));
    const end = (): void => void (this.claiming = undefined);
    this.claiming = started.then(end, end);
    return (await started).outcome;
  }

  /** An intent for the owner's run, while that is under way. */
  async join(
    { abort, outcome, session }: HandedOverRun,
    intent: Intent,
    { id, accept }: Delivery,
  ): Promise<RunOutcome> {
    if (intent.kind === "cancel") return (abort.abort(), outcome.catch(asCancelled));
    if (intent.kind === "decide") throw noApproval(intent.callId);
    if (intent.kind !== "resume") {
      if (!session?.state().running || !openTurn(session.thread.events))
        throw busy("The thread is running as a task, which takes messages only while the agent is working.");
      await deliver(session, intent, id);
    }
    accept();
    return outcome;
  }

  private start(owned: OwnedRun, accept: () => void): Promise<RunOutcome> {
    const abort = new AbortController();
    const stop = this.thread.onEvent(({ type }) => type === "run-start" && accept());
    const outcome = this.follow(owned, abort.signal).finally(() => {
      stop();
      this.current = undefined;
      this.requester.onChange();
    });
    this.current = { abort, outcome };
    this.requester.onChange();
    return outcome;
  }

  private async follow(owned: OwnedRun, signal: AbortSignal): Promise<RunOutcome> {
    const { thread, requester } = this;
    const before = thread.events.length;
    const onSession = (session: Session): void => {
      if (this.current) this.current.session = session;
      session.choose({ ...this.workspace.flags, ...requester.chosen() });
      session.onEvent((event) => ("seq" in event ? thread.refresh() : requester.emit(event)));
    };
    const outcome = await owned({ signal, onSession });
    // Clients draw a failure from the log, which has nothing about a run that could not start.
    const hasStarted = thread.events.slice(before).some(({ type }) => type !== "choices");
    if (outcome.status === "failed" && outcome.error && !hasStarted) throw new SleepyError(outcome.error);
    return outcome;
  }
}
