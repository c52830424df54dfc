import { Listeners } from "#kernel/api";
import type { BrowserPreview, PreviewFrame } from "#kernel/contracts/browser";
import type { Run } from "#kernel/contracts/runs";
import type { Undo } from "#kernel/contracts/tokens";

const EVERY_MS = 2000;

type FrameSource = () => Promise<PreviewFrame | undefined>;

export class Preview implements BrowserPreview {
  private readonly listeners = new Listeners<PreviewFrame | undefined>();
  private readonly watchers = new Set<unknown>();
  private readonly runs = new Set<Run>();
  private source?: FrameSource;
  private frame?: PreviewFrame;
  private timer?: NodeJS.Timeout;
  private taking = Promise.resolve();
  private waiting = 0;

  latest(): PreviewFrame | undefined {
    return this.frame;
  }

  onFrame(listener: (frame: PreviewFrame | undefined) => void): Undo {
    const undo = this.listeners.add(listener);
    this.watchers.add(listener);
    this.take();
    return () => {
      this.watchers.delete(listener);
      undo();
    };
  }

  runStarted(run: Run): void {
    this.runs.add(run);
  }

  runEnded(run: Run): void {
    this.runs.delete(run);
  }

  /** Undefined when the browser has closed. */
  show(source: FrameSource | undefined): void {
    clearInterval(this.timer);
    this.source = source;
    if (source) this.timer = setInterval(() => this.runs.size && this.take(), EVERY_MS).unref();
    else if (this.frame) this.listeners.tell((this.frame = undefined));
  }

  /** Nothing waits for a frame, and at most one waits for another. */
  take(): void {
    if (!this.watchers.size || !this.source || this.waiting > 1) return;
    this.waiting++;
    this.taking = this.taking.then(async () => {
      const frame = await this.source?.().catch(() => undefined);
      this.waiting--;
      if (frame && this.source) this.listeners.tell((this.frame = frame));
    });
  }
}
