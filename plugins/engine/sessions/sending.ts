import { SleepyError } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { SendOptions } from "#kernel/contracts/sessions";

/** One intent on its way. */
export interface Delivery extends Omit<SendOptions, "onAccepted"> {
  /** Says that it has taken effect. Later calls do nothing. */
  accept(this: void): void;
}

interface InFlight {
  isAccepted: boolean;
  waiting: (() => void)[];
  outcome?: Promise<RunOutcome>;
}

/** Joins an intent that is sent again to the first one, while that is under way. After that, the log has its id. */
export class Sending {
  private readonly inFlight = new Map<string, InFlight>();

  async once(
    { onAccepted = () => undefined, ...options }: SendOptions,
    work: (delivery: Delivery) => Promise<RunOutcome>,
  ): Promise<RunOutcome> {
    const { id } = options;
    if (id !== undefined && !/^[\w-]{1,64}$/.test(id))
      throw new SleepyError({
        code: "usage.intent-id",
        problem: "An intent's id must have 1 to 64 letters, digits, hyphens and underscores.",
      });
    const first = id ? this.inFlight.get(id) : undefined;
    if (first?.outcome) {
      if (first.isAccepted) onAccepted();
      else first.waiting.push(onAccepted);
      return first.outcome;
    }
    const own: InFlight = { isAccepted: false, waiting: [onAccepted] };
    const accept = (): void => {
      own.isAccepted = true;
      for (const tell of own.waiting.splice(0)) tell();
    };
    own.outcome = work({ ...options, accept });
    if (id) this.inFlight.set(id, own);
    try {
      const outcome = await own.outcome;
      accept();
      return outcome;
    } finally {
      if (id) this.inFlight.delete(id);
    }
  }
}
