import type { Socket } from "node:net";
import { isRecord } from "#kernel/api";
import type { Channel } from "#kernel/contracts/channels";

/** For one message, and for what waits for a peer that has stopped reading. */
const MAX_BYTES = 256 * 1024 ** 2;
const MAX_UNREAD_MESSAGES = 100_000;
const NEWLINE = 10;

function withBytesAsText(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  return Buffer.isBuffer(original) ? { $bytes: original.toString("base64") } : value;
}

const withBytesRestored = (_key: string, value: unknown): unknown =>
  isRecord(value) && typeof value.$bytes === "string" ? Buffer.from(value.$bytes, "base64") : value;

/** One message to a line. A peer that sends anything else, or falls too far behind, is disconnected. */
export class LineChannel<Out, In> implements Channel<Out, In> {
  readonly closed: Promise<void>;
  /** A peer must prove who it is before it may send more than a few bytes. */
  private maxBytes = MAX_BYTES;
  private listener?: (message: In) => void;
  private readonly early: In[] = [];
  private pieces: Buffer[] = [];
  private length = 0;
  private unread = 0;

  constructor(private readonly socket: Socket) {
    this.closed = new Promise((resolve) => socket.once("close", () => resolve()));
    socket.on("error", () => socket.destroy()).on("data", (bytes: Buffer) => this.receive(bytes));
  }

  send(message: Out): void {
    const { socket } = this;
    if (!socket.writable) return;
    this.unread = socket.writableLength ? this.unread + 1 : 0;
    if (socket.writableLength > MAX_BYTES || this.unread > MAX_UNREAD_MESSAGES) return void socket.destroy();
    socket.write(`${JSON.stringify(message, withBytesAsText)}\n`);
  }

  onMessage(listener: (message: In) => void): void {
    this.listener = listener;
    for (const message of this.early.splice(0)) listener(message);
  }

  /** The first message, which no listener gets. Undefined if the peer sends none. */
  greeting(maxBytes: number): Promise<unknown> {
    this.maxBytes = maxBytes;
    return new Promise((resolve) => {
      void this.closed.then(resolve);
      this.listener = (message) => {
        [this.listener, this.maxBytes] = [undefined, MAX_BYTES];
        resolve(message);
      };
    });
  }

  close(): void {
    this.socket.destroySoon();
  }

  private receive(bytes: Buffer): void {
    for (let start = 0; start < bytes.length && !this.socket.destroyed;) {
      const end = bytes.indexOf(NEWLINE, start);
      const piece = bytes.subarray(start, end < 0 ? undefined : end);
      this.pieces.push(piece);
      this.length += piece.length;
      if (this.length > this.maxBytes) return void this.socket.destroy();
      if (end < 0) return;
      const line = Buffer.concat(this.pieces).toString();
      [this.pieces, this.length, start] = [[], 0, end + 1];
      this.take(line);
    }
  }

  private take(line: string): void {
    let message: In;
    try {
      message = JSON.parse(line, withBytesRestored) as In;
    } catch {
      return void this.socket.destroy();
    }
    if (this.listener) this.listener(message);
    else this.early.push(message);
  }
}
