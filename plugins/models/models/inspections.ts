import type { Model } from "#kernel/contracts/models";

const TIMEOUT_MS = 3000;

const keyOf = ({ name, info }: Model): string => `${info.address} ${name}`;

/** Remembers which models' servers have been asked for their context window and price. */
export class Inspections {
  private readonly attempts = new Map<string, Promise<unknown> | undefined>();
  private readonly replied = new Set<string>();

  async inspectOnce(model: Model): Promise<void> {
    const key = keyOf(model);
    if (!this.attempts.has(key))
      this.attempts.set(
        key,
        model.inspect?.(AbortSignal.timeout(TIMEOUT_MS)).catch(() => undefined),
      );
    await this.attempts.get(key);
  }

  /** An attempt before the model's first reply does not count: the server may have been down, or the model not loaded. */
  noteReply(model: Model): void {
    const key = keyOf(model);
    if (this.replied.has(key)) return;
    this.replied.add(key);
    this.attempts.delete(key);
  }
}
