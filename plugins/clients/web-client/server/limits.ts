// What someone without a token uses up is counted apart, so that they cannot lock out a device that has one.
import type { Socket } from "node:net";
import { SleepyError } from "#kernel/api";

const WINDOW_MS = 10_000;
const REQUESTS_WITH_TOKEN = 200;
const REQUESTS_WITHOUT_TOKEN = 50;
const CONNECTIONS_WITHOUT_TOKEN = 128;
export const MAX_CONNECTIONS = 512;

export class RateLimit {
  private readonly counts = new Map<string | undefined, number>();
  private since = 0;

  /** Counts a request with this token, or with no valid one. */
  count(tokenId: string | undefined): void {
    if (performance.now() - this.since > WINDOW_MS) {
      this.since = performance.now();
      this.counts.clear();
    }
    const count = (this.counts.get(tokenId) ?? 0) + 1;
    this.counts.set(tokenId, count);
    if (count <= (tokenId ? REQUESTS_WITH_TOKEN : REQUESTS_WITHOUT_TOKEN)) return;
    throw new SleepyError({
      code: "web.too-many-requests",
      problem: "There were too many requests.",
      next: "Try again in 10 seconds.",
    });
  }
}

/** With TLS, a request has another socket object than its connection. */
const peerOf = ({ remoteAddress, remotePort }: Socket): string => `${remoteAddress} ${remotePort}`;

/** The connections that have shown no valid token yet. The oldest makes room for a new one. */
export class UnknownConnections {
  private readonly sockets = new Map<string, Socket>();

  add(socket: Socket): void {
    const peer = peerOf(socket);
    this.sockets.set(peer, socket);
    socket.on("close", () => this.sockets.get(peer) === socket && this.sockets.delete(peer));
    for (const [oldest, each] of this.sockets) {
      if (this.sockets.size <= CONNECTIONS_WITHOUT_TOKEN) break;
      this.sockets.delete(oldest);
      each.destroy();
    }
  }

  remove(socket: Socket): void {
    this.sockets.delete(peerOf(socket));
  }

  closeAll(): void {
    for (const socket of this.sockets.values()) socket.destroy();
  }
}
