import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { chmodSync, watch } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { codeOf, inject, injectable, type PluginContext } from "#kernel/api";
import { type Channel, CHANNELS, CHANNELS_FOLDER, type Channels } from "#kernel/contracts/channels";
import { HOST, type Host } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";
import { Addresses } from "./addresses.ts";
import { LineChannel } from "./line-channel.ts";

const MAX_CONNECTIONS = 100;
const MAX_GREETING_BYTES = 100;
const GREETING_MS = 10_000;

function isKey(given: unknown, key: string): boolean {
  const [actual, expected] = [Buffer.from(String(given)), Buffer.from(key)];
  return actual.length === expected.length && timingSafeEqual(actual, expected);
}

/** The socket's permissions keep other users out. The key keeps sandboxed commands out, and other users on Windows. */
@injectable()
class SocketChannels implements Channels {
  readonly listening = new Set<Undo>();
  private readonly addresses: Addresses;

  constructor(@inject(HOST) { home }: Host) {
    this.addresses = new Addresses(join(home, CHANNELS_FOLDER));
  }

  async listen<Out, In>(name: string, accept: (channel: Channel<Out, In>) => void): Promise<Undo> {
    const address = this.addresses.create();
    const server = createServer((socket) => {
      // Someone who is watching must not keep a finished program alive.
      const channel = new LineChannel<Out, In>(socket.unref());
      const timer = setTimeout(() => socket.destroy(), GREETING_MS).unref();
      void channel.greeting(MAX_GREETING_BYTES).then((given) => {
        clearTimeout(timer);
        if (isKey(given, address.key)) accept(channel);
        else socket.destroy();
      });
    }).unref();
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(address.socket), "listening");
    const stop = (): void => {
      if (!this.listening.delete(stop)) return;
      this.addresses.remove(name, address);
      server.close();
    };
    this.listening.add(stop);
    // A connection that cannot be accepted, as when no file handles are left, must not end the run.
    server.on("error", () => undefined);
    if (process.platform !== "win32") chmodSync(address.socket, 0o600);
    this.addresses.publish(name, address);
    return stop;
  }

  async connect<Out, In>(name: string): Promise<Channel<Out, In> | undefined> {
    const address = this.addresses.read(name);
    if (!address) return undefined;
    const socket = connect(address.socket);
    try {
      await once(socket, "connect");
    } catch (error) {
      if (["ECONNREFUSED", "ENOENT"].includes(codeOf(error) ?? "")) this.addresses.remove(name, address);
      return undefined;
    }
    const channel = new LineChannel<Out | string, In>(socket);
    channel.send(address.key);
    return channel;
  }

  names(): string[] {
    return this.addresses.names();
  }

  watch(listener: () => void): Undo {
    this.addresses.makeFolder();
    const watcher = watch(this.addresses.folder, listener).on("error", listener);
    return () => watcher.close();
  }
}

export function activate(context: PluginContext): void {
  const channels = context.create(SocketChannels);
  context.provide(CHANNELS, channels);
  context.onDispose(() => channels.listening.forEach((stop) => stop()));
}
