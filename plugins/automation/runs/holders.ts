import type { Channel, Channels } from "#kernel/contracts/channels";
import type { Undo } from "#kernel/contracts/tokens";

/** A process that is being killed closes its connections a moment before its lock is free. */
const DYING_MS = 200;

/** A process that is killed changes no file, so only the end of a connection to it says that it has gone. */
export class Holders {
  private readonly connections = new Map<string, Promise<Channel<never, unknown> | undefined>>();
  private readonly unwatch: Undo;
  private isClosed = false;

  constructor(
    private readonly channels: Channels,
    private readonly onChange: () => void,
  ) {
    this.unwatch = channels.watch(() => this.look());
    this.look();
  }

  close(): void {
    this.isClosed = true;
    this.unwatch();
    for (const connection of this.connections.values()) void connection.then((channel) => channel?.close());
    this.connections.clear();
  }

  private look(): void {
    if (this.isClosed) return;
    this.onChange();
    for (const name of this.channels.names()) if (!this.connections.has(name)) void this.hold(name);
  }

  private async hold(name: string): Promise<void> {
    const connection = this.channels.connect<never, unknown>(name).catch(() => undefined);
    this.connections.set(name, connection);
    const channel = await connection;
    channel?.onMessage(() => undefined);
    await channel?.closed;
    if (!this.connections.delete(name) || !channel) return;
    setTimeout(() => this.look(), DYING_MS).unref();
  }
}
