// Keeps a session in step with what other processes do with its thread.
import { CHANNELS } from "#kernel/contracts/channels";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";
import { openTurn } from "../log-state.ts";
import type { Link, LinkOwner } from "./link.ts";
import type { FromFollower, FromHolder } from "./wire.ts";

/** A holder listens soon after it has the lock. One that does not, such as an earlier release, is checked slowly. */
const [QUICK_TRIES, QUICK_MS, SLOW_MS] = [50, 10, 1000];

interface FollowerOwner extends LinkOwner {
  workspace: Workspace;
  runsHere(): boolean;
  /** The run that was streaming has died. */
  dropStreamed(): void;
}

export class Follower {
  /** The process that has the run, if it is another one. */
  elsewhere: string | undefined;
  /** Whether any process has the lock, which may be for a moment and not for a run. */
  isHeld = false;
  private connection?: Link;
  private users = 0;
  private unwatch?: Undo;
  private retry?: NodeJS.Timeout;
  private tries = 0;
  private isConnecting = false;

  constructor(private readonly owner: FollowerOwner) {}

  get isFollowing(): boolean {
    return this.users > 0;
  }

  get link(): Link | undefined {
    return this.connection?.hasJoined ? this.connection : undefined;
  }

  add(): Undo {
    if (!this.users++) this.unwatch = this.owner.thread.watch?.((what) => this.onFileChange(what));
    this.look();
    this.owner.onChange();
    let isUndone = false;
    return () => {
      if (!isUndone && this.users > 0 && !--this.users) this.stop();
      isUndone = true;
    };
  }

  stop(): void {
    const { connection } = this;
    this.unwatch?.();
    clearTimeout(this.retry);
    [this.users, this.isHeld] = [0, false];
    this.connection = this.unwatch = this.elsewhere = undefined;
    connection?.channel.close();
    this.owner.onChange();
  }

  /** While there is a connection, it says when to read the log. */
  look(): void {
    const { owner } = this;
    if (!this.users || this.connection || this.isConnecting) return;
    clearTimeout(this.retry);
    const [before, wasHeld] = [this.elsewhere, this.isHeld];
    let holder: string | undefined;
    try {
      // The lock is read first: once it is free, the log has the whole run.
      holder = owner.runsHere() ? undefined : owner.thread.writtenBy();
      this.isHeld = Boolean(holder);
      if (!owner.runsHere()) owner.thread.refresh();
    } catch {
      // The next intent meets the same error, and reports it.
    }
    this.elsewhere = before || openTurn(owner.thread.events) ? holder : undefined;
    if (holder) void this.connect(holder);
    else this.tries = 0;
    if (before && !holder && !owner.runsHere()) owner.dropStreamed();
    if (before !== this.elsewhere || wasHeld !== this.isHeld) owner.onChange();
  }

  private onFileChange(what: "log" | "other"): void {
    this.look();
    if (what === "other") this.owner.onChange();
  }

  private async connect(holder: string): Promise<void> {
    const { owner } = this;
    this.isConnecting = true;
    const channels = await owner.workspace.find(CHANNELS).catch(() => undefined);
    const { Link } = await import("./link.ts");
    const channel = await channels?.connect<FromFollower, FromHolder>(owner.thread.id).catch(() => undefined);
    this.isConnecting = false;
    if (!this.users) return channel?.close();
    if (!channel) return this.lookLater();
    const link = (this.connection = new Link(channel, owner));
    this.elsewhere = holder;
    link.start();
    await channel.closed;
    if (this.connection !== link) return;
    this.connection = undefined;
    if (link.hasJoined) this.tries = 0;
    this.lookLater();
    owner.onChange();
  }

  private lookLater(): void {
    this.retry = setTimeout(() => this.look(), this.tries++ < QUICK_TRIES ? QUICK_MS : SLOW_MS);
  }
}
