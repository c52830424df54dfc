import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  truncateSync,
  watch,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent, Listeners, messageOf, SleepyError } from "#kernel/api";
import { IN_WORKER } from "#kernel/contracts/run-list";
import type { EventOf, NewEvent, ThreadEvent } from "#kernel/contracts/events";
import type { LockHolder, Locks } from "#kernel/contracts/locks";
import type { Problem } from "#kernel/contracts/problems";
import type { Thread, ThreadHeader, ThreadWriter } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { activeOf, completeLines, LOG_VERSION, parseRecord } from "./log-format.ts";
import { closingEvents } from "./repair.ts";

export const LOCK_EXTENSION = ".lock";
const MAX_LOG_BYTES = 1024 ** 3;
const HOST_NAMES: Record<string, string> = {
  cli: "a terminal",
  vscode: "VS Code",
  acp: "an ACP client",
  worker: IN_WORKER,
};
const hostName = ({ host }: LockHolder): string => HOST_NAMES[host] ?? "another program";

/** The bytes of a file from `start`, up to `limit` of them. */
export function readFrom(path: string, start: number, limit = Infinity): Buffer {
  const file = ifPresent(() => openSync(path, "r"));
  if (file === undefined) return Buffer.alloc(0);
  try {
    const length = Math.min(Math.max(0, fstatSync(file).size - start), limit);
    if (length > MAX_LOG_BYTES)
      throw new SleepyError({
        code: "thread.too-large",
        problem: `${path} is over the limit of 1 GiB.`,
        next: "Start a new thread.",
      });
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, start));
  } finally {
    closeSync(file);
  }
}

export class ThreadLog implements Thread {
  readonly id: string;
  readonly path: string;
  readonly blobFolder: string;
  readonly events: ThreadEvent[] = [];
  readonly problems: Problem[] = [];
  activeEvents: ThreadEvent[] = [];
  private readonly listeners = new Listeners<ThreadEvent>();
  private readonly lockFolder: string;
  private bytesRead = 0;
  private linesRead = 0;
  private lastSeq = 0;
  private beganIn?: string;

  /** `header` is used until one is read from the file. `writes` is told of each writer's first event, and of its end if it wrote one. */
  constructor(
    folder: string,
    public header: ThreadHeader,
    private readonly locks: Locks,
    private readonly writes: { began(header: ThreadHeader): void; ended(): void },
  ) {
    this.id = header.id;
    this.path = join(folder, `${this.id}.jsonl`);
    this.blobFolder = join(folder, `${this.id}.files`);
    this.lockFolder = join(folder, this.id + LOCK_EXTENSION);
  }

  get length(): number {
    return this.bytesRead;
  }

  refresh(end = Infinity): void {
    if (end <= this.bytesRead) return;
    const { lines, length } = completeLines(readFrom(this.path, this.bytesRead, end - this.bytesRead));
    const fresh = lines.flatMap((line) => this.readLine(line) ?? []);
    this.bytesRead += length;
    this.take(fresh);
  }

  onEvent(listener: (event: ThreadEvent) => void): Undo {
    return this.listeners.add(listener);
  }

  watch(listener: (what: "log" | "other") => void): Undo {
    const [folder, log] = [dirname(this.path), basename(this.path)];
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const watcher = watch(folder, (_, name) => {
        if (name === this.id + LOCK_EXTENSION || (name === log && existsSync(this.path))) listener("log");
        else if (!name || name.startsWith(`${this.id}.`)) listener("other");
      }).on("error", () => listener("other"));
      return () => watcher.close();
    } catch {
      // The system has no watchers left, or the home is read-only. A client can still send, and then follows that run.
      return () => undefined;
    }
  }

  writtenBy(): string | undefined {
    const holder = this.locks.holder(this.lockFolder);
    return holder && hostName(holder);
  }

  async lock(): Promise<ThreadWriter> {
    if (!existsSync(this.header.workspace))
      throw new SleepyError({
        code: "thread.folder-gone",
        problem: `The folder ${this.header.workspace} was moved or deleted.`,
        next: "If you moved it, start SleepyCode in the new place to continue this thread.",
      });
    const writer = this.writer(await this.acquire());
    try {
      // New events would make a log with no beginning.
      if (this.bytesRead && !existsSync(this.path))
        throw new SleepyError({
          code: "usage.unknown-thread",
          problem: "This thread has been deleted.",
          next: "Start a new one.",
        });
      this.refresh();
      const notice = this.repairLastLine(writer);
      for (const event of closingEvents(this.events)) writer.append(event);
      if (notice) writer.append({ type: "notice", level: "warning", text: notice });
      this.tellOfMove(writer);
      return writer;
    } catch (error) {
      writer.release();
      throw error;
    }
  }

  /** Keeps writers out without reading the log, which may be too damaged for that. */
  async whileLocked(work: () => void): Promise<void> {
    const release = await this.acquire();
    try {
      work();
    } finally {
      release();
    }
  }

  private async acquire(): Promise<Undo> {
    const lock = await this.locks.acquire(this.lockFolder).catch((cause: unknown) => this.cannotWrite(cause));
    if ("holder" in lock) throw this.busy(lock.holder);
    return lock.release;
  }

  private readLine(line: string): ThreadEvent | undefined {
    this.linesRead++;
    const record = parseRecord(line);
    if (record?.type !== "thread") {
      if (!record && line.trim())
        this.problems.push({
          path: this.path,
          line: this.linesRead,
          message: "This line is damaged and was skipped.",
          severity: "warning",
        });
      return record;
    }
    if (record.version > LOG_VERSION) {
      throw new SleepyError({
        code: "config.newer-thread",
        problem: `${this.path} was written by a newer SleepyCode.`,
        next: "Update SleepyCode to open it.",
      });
    }
    this.beganIn = record.workspace;
    this.header = { ...this.header, ...record, id: this.id, workspace: this.header.workspace };
    return undefined;
  }

  private take(events: ThreadEvent[]): void {
    for (const event of events) {
      this.events.push(event);
      this.activeEvents.push(event);
      this.lastSeq = Math.max(this.lastSeq, event.seq);
    }
    if (events.some(({ type }) => type === "rewind")) this.activeEvents = activeOf(this.events);
    for (const event of events) this.listeners.tell(event);
  }

  /** Earlier messages have absolute paths, which the model would go on using. */
  private tellOfMove(writer: ThreadWriter): void {
    const told = this.activeEvents.findLast((event) => event.type === "reminder" && event.folder);
    const [old, folder] = [told?.type === "reminder" ? told.folder : this.beganIn, this.header.workspace];
    if (!old || old === folder) return;
    const outputs = existsSync(this.blobFolder) ? ` Saved outputs are now in ${this.blobFolder}.` : "";
    const text = `The project's folder was moved from ${old} to ${folder}. Do not use the old path.${outputs}`;
    writer.append({ type: "reminder", passive: true, folder, text });
  }

  /** Moves an incomplete last line out of the log, and returns a notice about it. */
  private repairLastLine(writer: ThreadWriter): string | undefined {
    const tail = readFrom(this.path, this.bytesRead);
    if (!tail.length) return undefined;
    if (parseRecord(tail.toString())) {
      writeFileSync(this.path, "\n", { flag: "a" });
      this.refresh();
      return undefined;
    }
    const kept = join(this.blobFolder, writer.saveBlob(tail, "torn"));
    truncateSync(this.path, this.bytesRead);
    return `This thread's last record was cut off. All earlier records are intact, and the incomplete one is saved in ${kept}.`;
  }

  private writer(unlock: Undo): ThreadWriter {
    let file: number | undefined;
    let released = false;
    return {
      append: <Event extends NewEvent>(data: Event): EventOf<Event["type"]> => {
        if (released)
          throw new SleepyError({
            code: "thread.released",
            problem: "The run has ended, so its thread cannot be written.",
          });
        const event = { seq: this.lastSeq + 1, at: Date.now(), ...data } as unknown as EventOf<Event["type"]>;
        const records = this.bytesRead ? [event] : [this.header, event];
        const bytes = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
        try {
          const isFirst = file === undefined;
          file ??= openSync(this.path, "a", 0o600);
          if (isFirst) this.writes.began(this.header);
          writeFileSync(file, bytes);
        } catch (cause) {
          // A full disk may have taken half of the line, which the next one would run into.
          if (file !== undefined) ftruncateSync(file, this.bytesRead);
          this.cannotWrite(cause);
        }
        this.bytesRead += bytes.length;
        this.linesRead += records.length;
        this.take([event]);
        return event;
      },
      saveBlob: (content, extension) => {
        const name = `${this.lastSeq}-${Math.random().toString(36).slice(2, 8)}.${extension.replace(/\W/g, "")}`;
        mkdirSync(this.blobFolder, { recursive: true, mode: 0o700 });
        writeFileSync(join(this.blobFolder, name), content);
        return name;
      },
      release: () => {
        if (!released && file !== undefined) {
          closeSync(file);
          // A log that never got its first line would be listed, and continued in place of the last real one.
          if (!this.bytesRead) rmSync(this.path, { force: true });
          this.writes.ended();
        }
        released = true;
        unlock();
      },
    };
  }

  private busy(holder: LockHolder): SleepyError {
    const problem = `Thread ${this.id} is in use by ${hostName(holder)} (process ${holder.pid} on ${holder.machine}).`;
    return new SleepyError({
      code: "thread.busy",
      problem,
      next: "Wait for that run to end, stop it there, or start a new thread.",
    });
  }

  private cannotWrite(cause: unknown): never {
    const next = "Free some disk space, or set SLEEPYCODE_HOME to a folder that you can write to.";
    throw new SleepyError({
      code: "thread.unwritable",
      problem: `The thread cannot be saved: ${messageOf(cause)}.`,
      next,
      cause,
    });
  }
}
