import type { Undo } from "../contracts/tokens.ts";

export class Listeners<Value = void> {
  private readonly listeners = new Set<(value: Value) => void>();

  add(listener: (value: Value) => void): Undo {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  tell(value: Value): void {
    for (const listener of Array.from(this.listeners)) listener(value);
  }
}
