import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import type { Started } from "#kernel/contracts/shell";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "./bounded-fetch.ts";

const KEPT_ERROR_CHARS = 600;

/** In place of the SDK's, which stops only the first process: a server started by npx is its grandchild. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the process is gone, once it is. */
  ending?: string;
  private errorOutput = "";

  constructor(private readonly process: Started) {}

  start(): Promise<void> {
    const { child } = this.process;
    const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
    child.stdout.on("data", (chunk: Buffer) => {
      try {
        buffer.append(chunk);
      } catch {
        this.ending = TOO_LARGE;
        void this.close();
      }
      this.deliver(buffer);
    });
    child.stderr
      .setEncoding("utf8")
      .on("data", (text: string) => (this.errorOutput = (this.errorOutput + text).slice(-KEPT_ERROR_CHARS)));
    child.once("exit", () => void this.close());
    child.once("close", (code, signal) => {
      this.ending ??= `The server stopped with ${signal ?? `exit code ${code}`}. ${this.errorOutput.trim()}`.trim();
      this.onclose?.();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => this.process.child.stdin.write(serializeMessage(message), () => resolve()));
  }

  close(): Promise<void> {
    this.process.child.stdin.end();
    return this.process.stop();
  }

  private deliver(buffer: ReadBuffer): void {
    for (;;) {
      let message: JSONRPCMessage | null;
      try {
        message = buffer.readMessage();
      } catch {
        // Many servers print a banner or a log line where only messages should be.
        continue;
      }
      if (!message) return;
      this.onmessage?.(message);
    }
  }
}
