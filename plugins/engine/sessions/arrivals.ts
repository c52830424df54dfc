import type { ReadMessage } from "./fixed-message.ts";

/** The messages that were sent during a run and are still being read. They are delivered in the order of sending. */
export class Arrivals {
  /** Settles when the newest one has been delivered or refused. It never rejects. */
  last?: Promise<unknown>;

  add(reading: Promise<ReadMessage>, deliver: (message: ReadMessage) => void | Promise<void>): Promise<void> {
    const delivered = Promise.allSettled([this.last, reading]).then(async () => deliver(await reading));
    const last = Promise.allSettled([delivered]).then(() => {
      if (this.last === last) this.last = undefined;
    });
    this.last = last;
    return delivered;
  }
}
