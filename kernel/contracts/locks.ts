import type { Token, Undo } from "./tokens.ts";

export interface LockHolder {
  pid: number;
  machine: string;
  /** The kind of host that holds it. */
  host: string;
}

/** Locks between processes. A dead process's lock is taken over at once. */
export interface Locks {
  /** `folder` is created if needed, and contains only the lock. */
  acquire(folder: string, waitMs?: number): Promise<{ release: Undo } | { holder: LockHolder }>;
  /** Sets the holder name that other processes see for this process's locks, instead of the host kind. One word. */
  holdAs(host: string): void;
  /** Who holds it now, this process included. */
  holder(folder: string): LockHolder | undefined;
}

export const LOCKS: Token<Locks> = "locks";
