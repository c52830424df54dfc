// A one-shot run on a thread that another process is running.
import { isMessageOf } from "#kernel/contracts/last-run";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import type { Invocation } from "./invocation.ts";
import { dismissIfEnded, leave, tellOfLooserMode, tellOfWaits } from "./other-process.ts";

export class JoinedRun {
  /** The message waits behind a turn that is not this command's, and whose answer must not be printed as its own. */
  isQueued: boolean;
  readonly id = `cli-${Math.random().toString(36).slice(2, 12)}`;
  private readonly undos: Undo[];

  constructor(
    private readonly call: Invocation,
    private readonly session: Session,
    private readonly intent: Intent,
  ) {
    const { err } = call;
    this.isQueued = intent.kind === "prompt";
    this.undos = [
      session.onEvent((event) => {
        if (event.type === "queued" && event.id === this.id && !event.steer)
          err.lines([
            err.paint(
              "dim",
              `The thread is running in ${session.state().elsewhere ?? "another process"}. Your message is queued there.`,
            ),
          ]);
        if (isMessageOf(event, this.id)) this.isQueued = false;
      }),
      ...(call.attended ? [] : [tellOfWaits(call, session)]),
    ];
  }

  accepted(): void {
    tellOfLooserMode(this.call, this.session, this.intent);
  }

  /** Ctrl-C leaves the run alone. It settles with the exit status. */
  left(): Promise<number> {
    const { call, session } = this;
    return new Promise((resolve) => {
      const onAbort = (): void => {
        const { running, elsewhere } = session.state();
        // If the other process ended first, the run is this one's after all.
        if (elsewhere || !running) resolve(leave(call, session));
      };
      call.signal.addEventListener("abort", onAbort);
      this.undos.push(() => call.signal.removeEventListener("abort", onAbort));
    });
  }

  async close(): Promise<void> {
    const { call, session } = this;
    for (const undo of this.undos) undo();
    if (session.state().queue.some(({ id }) => id === this.id))
      call.err.lines(["Your message is still in the thread's queue."]);
    else await dismissIfEnded(session, call.workspace);
  }
}
