// Gives an intent to whoever has the thread: this session, the run's owner, or another process.
import { codeOf, exactRequestId, refuseAgentCommand, SleepyError } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Host } from "#kernel/contracts/kernel";
import type { Intent, SessionOptions, SessionState } from "#kernel/contracts/sessions";
import type { HandOver } from "./hand-over.ts";
import { unreachable, type WorkSlot } from "./locked-work.ts";
import { openTurn, pendingApproval } from "./log-state.ts";
import type { Forwarding } from "./remote/forward.ts";
import type { Delivery } from "./sending.ts";

interface RouterParts extends Forwarding {
  host: Host;
  options: SessionOptions;
  slot: WorkSlot;
  handOver: HandOver;
  /** Whether this process began the thread. */
  isOwn(): boolean;
  /** Carries the intent out in this session. */
  handle(intent: Intent, delivery: Delivery): Promise<RunOutcome>;
}

/** An answer that names no request is for the one that its sender sees, and must not act on a later one. */
export function withRequestNamed(intent: Intent, state: () => SessionState): Intent {
  if ((intent.kind !== "decide" && intent.kind !== "answer") || intent.callId) return intent;
  const { approval, question } = state();
  return {
    ...intent,
    callId: intent.kind === "answer" ? question?.callId : approval && exactRequestId(approval.request),
  };
}

export class Router {
  constructor(private readonly parts: RouterParts) {}

  async route(intent: Intent, delivery: Delivery): Promise<RunOutcome> {
    const { parts } = this;
    const { handOver, options, slot } = parts;
    const { thread } = parts.session;
    while (handOver.claiming) await handOver.claiming;
    if (handOver.current) return handOver.join(handOver.current, intent, delivery);
    if (options.parent) return parts.handle(intent, delivery);
    if (!slot.current && intent.kind !== "cancel" && !parts.isOwn()) this.refuseAgent();
    if (options.owner) return parts.handle(intent, delivery);
    if (!slot.current && thread.events.length && thread.writtenBy()) return this.forward(intent, delivery);
    const outcome = slot.current ? parts.handle(intent, delivery) : this.startHere(intent, delivery);
    const work = slot.current;
    try {
      return await outcome;
    } catch (error) {
      // Two processes may reach for a free thread at the same moment. The one that loses sends its intent to the other.
      const lockError = await work?.log.then(() => undefined, codeOf);
      if (lockError !== "thread.busy") throw error;
      await work?.outcome.catch(() => undefined);
      return this.forward(intent, delivery);
    }
  }

  /** It goes by the log, because a sandboxed command cannot tell which processes are alive. */
  private refuseAgent(): void {
    const { session, follower, host } = this.parts;
    const { thread } = session;
    if (!follower.link) thread.refresh();
    if (openTurn(thread.events) || pendingApproval(thread.activeEvents))
      refuseAgentCommand(host, "answer or steer a run");
  }

  private async forward(intent: Intent, delivery: Delivery): Promise<RunOutcome> {
    const { slot, handOver, host, session } = this.parts;
    refuseAgentCommand(host, "steer or stop a run");
    const { forward } = await import("./remote/forward.ts");
    return forward(intent, delivery, this.parts, (isFree, withId) =>
      isFree || slot.current || handOver.current
        ? this.route(intent, withId)
        : Promise.reject(unreachable(session.thread)),
    );
  }

  private async startHere(intent: Intent, delivery: Delivery): Promise<RunOutcome> {
    const { parts } = this;
    if (delivery.joinOnly) throw new SleepyError({ code: "thread.idle", problem: "The thread is not running." });
    return parts.handOver.send(intent, delivery, () => parts.handle(intent, delivery));
  }
}
