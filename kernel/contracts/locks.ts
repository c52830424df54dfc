import type { Token, Undo } from "./tokens.ts";

export interface LockHolder {
  pid: number;
  machine: string;
  /** The kind of host that holds it. */
  host: string;
}

/** Locks between processes. A dead process's lock is taken over at once. */
export interface Locks {
  /** `folder` is made if need be, and holds nothing but the lock. */
  acquire(folder: string, waitMs?: number): Promise<{ release: Undo } | { holder: LockHolder }>;
  /** What other processes are told holds this one's locks, in place of the kind of host. One word. */
  holdAs(host: string): void;
  /** Who holds it now, this process included. */
  holder(folder: string): LockHolder | undefined;
}

export const LOCKS: Token<Locks> = "locks";
