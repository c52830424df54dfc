import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Redaction } from "#kernel/contracts/redaction";
import type { Capture } from "./capture.ts";
import { Frames } from "./last-frames.ts";
import type { MarkedProcess } from "./launch.ts";
import type { Lifetime } from "./lifetime.ts";
import { liveOutput } from "./live-output.ts";
import { hasMembers, stopProcessTree } from "./process-tree.ts";

/** How long output may still come after the exit, when a background child holds the streams open. */
const LINGER_MS = 100;
const LEFTOVER_POLL_MS = 1000;
/** What servers and watchers print once they have started. */
const READY =
  /\b(?:listening|serving|watching for|ready (?:in|on|to)|server (?:is )?(?:started|running|ready))\b|^ready\b|https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d/im;
const START_CHARS = 16 * 1024;

/** A command's processes and output, whether a call waits for it or not. */
export class RunningCommand {
  /** Settles when the command has exited or was stopped, and its output is complete. */
  readonly ended: Promise<void>;
  hasEnded = false;
  /** Settles when its output says that it is a server which has started. */
  readonly ready: Promise<void>;
  isReady = false;
  /** It has ended, but a process that it started with `&` has not. */
  hasLeftovers = false;
  wasStopped = false;
  failure?: Error;
  readonly child: ChildProcess;
  private capture: Capture;
  private readonly frames = new Frames((text) => this.capture.add(Buffer.from(text)));
  private show?: ReturnType<typeof liveOutput>;
  private firstOutput = "";
  private onReady = (): void => undefined;
  private onStopped = (): void => undefined;
  private stopping?: Promise<void>;
  private readonly leaveLifetime: () => void;

  constructor(
    private readonly process: MarkedProcess,
    lifetime: Lifetime,
    private readonly newCapture: () => Capture,
    redaction: Redaction | undefined,
  ) {
    this.child = process.child;
    this.capture = newCapture();
    this.leaveLifetime = lifetime.add(() => this.stop());
    this.ready = new Promise((resolve) => (this.onReady = resolve));
    this.ended = this.follow(this.streams.map((stream) => this.listen(stream, redaction)));
  }

  /** How it ended, such as "Exit code 1". */
  get ending(): string {
    const { exitCode, signalCode } = this.child;
    return signalCode ? `Stopped by ${signalCode}` : `Exit code ${exitCode}`;
  }

  /** The output since the last read. */
  read(): ReturnType<Capture["finish"]> {
    this.frames.flush();
    const output = this.capture.finish();
    this.capture = this.newCapture();
    return output;
  }

  /** Shows its output until `work` is over. */
  async showDuring<Result>(work: Promise<Result>, show: (text: string) => void): Promise<Result> {
    this.show = liveOutput(show);
    return work.finally(() => (this.show = undefined));
  }

  /** From now on, it does not keep this process alive. */
  unref(): void {
    for (const stream of this.streams) if (!stream.destroyed) stream.unref();
    this.child.unref();
  }

  async stop(): Promise<void> {
    this.wasStopped ||= !this.hasEnded;
    // The id of a group that has ended may be another program's by now.
    const group = !this.hasEnded || this.hasLeftovers ? this.child.pid : undefined;
    await (this.stopping ??= stopProcessTree(group, this.process.mark));
    this.onStopped();
    await this.ended;
    this.release();
  }

  private get streams(): Socket[] {
    return [this.child.stdout, this.child.stderr] as Socket[];
  }

  /** Returns a function that takes the last of the stream's output. */
  private listen(stream: Socket, redaction: Redaction | undefined): () => void {
    const [decoder, liveDecoder, filter] = [new StringDecoder(), new TextDecoder(), redaction?.stream()];
    const take = (chunk: Buffer | undefined): void => {
      if (!chunk?.length) return;
      const text = decoder.write(chunk);
      this.frames.write(text);
      this.show?.(chunk, liveDecoder);
      this.checkReady(text);
    };
    stream.on("data", (chunk: Buffer) => take(filter ? filter.push(chunk) : chunk));
    return () => {
      // Closing the stream would kill a background child at its next write, so it drains into nothing.
      if (!stream.destroyed) stream.removeAllListeners("data").resume();
      take(filter?.end());
      this.frames.write(decoder.end());
    };
  }

  private checkReady(text: string): void {
    if (this.isReady || this.firstOutput.length >= START_CHARS) return;
    const searchFrom = this.firstOutput.lastIndexOf("\n") + 1;
    this.firstOutput += text.slice(0, START_CHARS);
    this.isReady = READY.test(stripVTControlCharacters(this.firstOutput.slice(searchFrom)));
    if (this.isReady) this.onReady();
  }

  private async follow(finishStreams: (() => void)[]): Promise<void> {
    const { child } = this;
    const closed = new Promise((resolve) => child.once("close", resolve));
    this.failure = await new Promise<Error | undefined>((resolve) => {
      this.onStopped = () => resolve(undefined);
      // On Windows, cross-spawn reports a missing program in place of the exit.
      child.once("exit", () => resolve(undefined)).on("error", resolve);
    });
    await this.stopping;
    await atMost(LINGER_MS, closed);
    for (const finish of finishStreams) finish();
    this.unref();
    this.hasEnded = true;
    this.hasLeftovers = !this.wasStopped && hasMembers(child.pid);
    void this.releaseWhenEmpty();
  }

  private async releaseWhenEmpty(): Promise<void> {
    while (this.hasLeftovers && hasMembers(this.child.pid)) await delay(LEFTOVER_POLL_MS, undefined, { ref: false });
    this.release();
  }

  private release(): void {
    this.hasLeftovers = false;
    this.process.release();
    this.leaveLifetime();
  }
}

export function atMost(milliseconds: number, event: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    // After a stall the timer fires first; the extra turn lets waiting output be read.
    const timer = setTimeout(() => setImmediate(resolve), milliseconds);
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
