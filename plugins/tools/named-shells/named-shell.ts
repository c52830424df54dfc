import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { runInNewContext } from "node:vm";
import { REDACTION, type StreamFilter } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";
import type { LastFrames, Shell, Started } from "#kernel/contracts/shell";
import { DRIVERS } from "./driver.ts";

const MAX_CHARS = 256 * 1024;
/** The mark, an exit code and a folder. */
const MAX_ENDING_CHARS = 8192;
const POLL_MS = 25;
const MATCH_MS = 2000;

/** Where the unfinished last line has the mark, or ends with a part of it. Otherwise the text's length. */
function startOfMark(text: string, mark: string): number {
  const whole = text.indexOf(mark, Math.max(text.lastIndexOf("\n"), text.length - MAX_ENDING_CHARS));
  if (whole >= 0) return whole;
  let length = mark.length;
  while (!text.endsWith(mark.slice(0, length))) length--;
  return text.length - length;
}

export class NamedShell {
  /** The command that has not finished. */
  running?: string;
  hasEnded = false;
  private exitCode?: string;
  /** The end of the output, which starts `dropped` characters into the whole. The other offsets are in the whole. */
  private output = "";
  private dropped = 0;
  private readTo = 0;
  private sentAt = 0;
  /** What may be the start of the line that ends a command. */
  private unparsed = "";
  private chunks = 0;

  private constructor(
    private readonly process: Started,
    private readonly kind: Shell["kind"],
    private readonly mark: string,
    public cwd: string,
    readonly isSandboxed: boolean,
    private readonly frames: LastFrames,
    private readonly filter?: StreamFilter,
  ) {
    const { child } = process;
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text: string) => this.take(text));
    child.once("exit", () => void process.stop()).once("close", () => (this.hasEnded = true));
  }

  static async start(shell: Shell, cwd: string, run: Run): Promise<NamedShell> {
    const mark = `__sleepycode${randomUUID().slice(-12)}`;
    const filter = (await run.scope.find(REDACTION))?.stream();
    const keep = (text: string): void => named.keep(text);
    const frames = (await shell.lastFrames?.(keep)) ?? { write: keep, held: "", flush: () => undefined };
    const isSandboxed = await shell.isSandboxed(run);
    const started = await shell.start(shell.argv(DRIVERS[shell.kind].script(mark)), { cwd, run });
    const named: NamedShell = new NamedShell(started, shell.kind, mark, cwd, isSandboxed, frames, filter);
    return named;
  }

  get state(): string {
    if (this.hasEnded) return "The shell has exited";
    if (this.running) return `Still running: ${this.running.split("\n", 1)[0]}`;
    return `${this.exitCode ? `Exit code ${this.exitCode}; ready` : "Ready"} in ${this.cwd}`;
  }

  send(text: string): void {
    this.frames.flush();
    this.sentAt = this.end;
    this.process.child.stdin.write(`${this.running ? text : this.mark + DRIVERS[this.kind].encode(text)}\n`);
    this.running ??= text;
  }

  /** The output since the last read, and the shell's state. */
  read(): string {
    this.frames.flush();
    const lost = Math.max(0, this.dropped - this.readTo);
    const unread = this.since(this.readTo);
    // What is left of a word that was cut may be the end of a secret.
    const text = this.withoutSecrets(lost ? unread.replace(/^\S{1,2000}(?=\s)/, "") : unread).trimEnd();
    this.readTo = this.end;
    return [lost && `[${lost} earlier characters were dropped]`, text, `[${this.state}]`].filter(Boolean).join("\n");
  }

  /** Returns whether the pattern matched. Without a pattern, it waits for the command to finish. */
  async wait(pattern: RegExp | undefined, seconds: number, signal?: AbortSignal): Promise<boolean> {
    const deadline = Date.now() + seconds * 1000;
    let searched = -1;
    for (; ; await delay(POLL_MS)) {
      if (pattern && searched !== this.chunks) {
        searched = this.chunks;
        // A pattern that backtracks without end must not take the process with it.
        if (runInNewContext("pattern.test(text)", { pattern, text: this.since(this.sentAt) }, { timeout: MATCH_MS }))
          return true;
      }
      // A server that was put in the background prints after its command has succeeded.
      const isOver = this.hasEnded || (!this.running && (!pattern || this.exitCode !== "0"));
      if (isOver || signal?.aborted || Date.now() > deadline) return false;
    }
  }

  stop(): Promise<void> {
    return this.process.stop();
  }

  private get end(): number {
    return this.dropped + this.output.length;
  }

  /** A secret may come half before a read and half after it. */
  private withoutSecrets(text: string): string {
    const { filter } = this;
    if (!filter) return text;
    const passed = filter.push(Buffer.from(text));
    return Buffer.concat(this.running && !this.hasEnded ? [passed] : [passed, filter.end()]).toString();
  }

  private since(offset: number): string {
    const text = this.output.slice(Math.max(0, offset - this.dropped)) + this.frames.held;
    return stripVTControlCharacters(text).replaceAll("\r\n", "\n");
  }

  private take(text: string): void {
    this.chunks++;
    let rest = this.unparsed + text;
    const ending = new RegExp(`${this.mark} (-?\\d+) (.*)\\r?\\n`).exec(rest);
    if (ending) {
      [this.running, this.exitCode, this.cwd] = [undefined, ending[1], ending[2] ?? this.cwd];
      rest = rest.replace(ending[0], "");
    }
    const start = startOfMark(rest, this.mark);
    this.frames.write(rest.slice(0, start));
    this.unparsed = rest.slice(start);
  }

  private keep(text: string): void {
    this.output += text;
    this.dropped += Math.max(0, this.output.length - MAX_CHARS);
    this.output = this.output.slice(-MAX_CHARS);
  }
}
