// Works out the state of a thread's last turn. Each read takes only what was added since the one before.
import { spelledOut } from "#kernel/api";
import type { EventOf, ThreadEvent } from "#kernel/contracts/events";
import { isMove, TAKE_OVER_MS } from "#kernel/contracts/last-run";
import type { LastRun } from "#kernel/contracts/threads";
import { lastEvent } from "./last-event.ts";
import { parseRecord } from "./log-format.ts";
import { readFrom } from "./thread-log.ts";

const NEWLINE = 10;
const STEP_BYTES = 1024 ** 2;
const MAX_STEP_CHARS = 160;
/** Results are most of a log, and only their start is needed. */
const RESULT = /^\{"seq":\d+,"at":(\d+),"type":"tool-result","callId":"([^"\\]*)"/;

function oneLine(text: string): string {
  const line = /\S.*/.exec(text)?.[0] ?? "";
  return spelledOut(line.length > MAX_STEP_CHARS ? `${line.slice(0, MAX_STEP_CHARS - 1)}…` : line).trim();
}

/** Where the message that started the last turn is. */
function turnOffset(path: string, size: number): number {
  let found = lastEvent(path, "user", lastEvent(path, "run-start", size)?.offset ?? 0);
  while (found?.event.steer) found = lastEvent(path, "user", found.offset);
  return found?.offset ?? 0;
}

export class TurnReader {
  start?: EventOf<"run-start">;
  private end?: EventOf<"run-end">;
  private asking?: EventOf<"approval-request" | "question">;
  /** The titles of the calls that are running, by their ids. */
  private readonly calls = new Map<string, string>();
  private answer = "";
  private planStep?: string;
  private startedAt = 0;
  private updatedAt = 0;
  /** Of the turn's earlier runs, and of its last. */
  private costs = { earlier: 0, last: 0 };
  private offset?: number;

  constructor(private readonly path: string) {}

  read(size: number): void {
    if (this.offset === undefined || this.offset > size) this.offset = turnOffset(this.path, size);
    for (let length = STEP_BYTES; this.offset < size;) {
      const bytes = readFrom(this.path, this.offset, length);
      let from = 0;
      for (let to = bytes.indexOf(NEWLINE); to >= 0; from = to + 1, to = bytes.indexOf(NEWLINE, from))
        this.readLine(bytes.subarray(from, to));
      this.offset += from;
      if (bytes.length < length) return;
      if (!from) length *= 2;
    }
  }

  /** `holder` is the process that has the thread's lock, which it may also have for other work, such as an undo. */
  summary(holder?: string): Omit<LastRun, "id" | "name" | "root"> {
    const { start, end, startedAt, costs } = this;
    const where = end ? undefined : holder;
    const cost = costs.earlier + costs.last || undefined;
    const [status, step] = this.state(Boolean(where));
    // A notification or a queued message is logged during a wait, and does not start it again.
    const updatedAt = (status === "waiting" && this.asking?.at) || this.updatedAt;
    return { status, step: oneLine(step), where, startedAt, updatedAt, cost, owner: start?.owner };
  }

  private state(isLive: boolean): [LastRun["status"], string] {
    const { asking, end } = this;
    if (end && isMove(end) && Date.now() - end.at < TAKE_OVER_MS) return ["running", "Moving to the background"];
    if (asking?.type === "approval-request") return ["waiting", `Needs approval: ${asking.question ?? asking.title}`];
    if (isLive && asking) return ["waiting", `Asks: ${asking.question}`];
    if (isLive) return ["running", [...this.calls.values()].at(-1) ?? this.planStep ?? "Thinking"];
    if (!end) return ["unfinished", "The process exited before the run finished."];
    if (end.status === "done") return ["done", this.answer.trim() || "Done."];
    return [end.status === "failed" ? "failed" : "unfinished", end.error?.problem ?? "Stopped."];
  }

  private readLine(line: Buffer): void {
    const [, at, callId] = RESULT.exec(line.toString("utf8", 0, 300)) ?? [];
    if (callId !== undefined) {
      this.updatedAt = Number(at);
      return this.close(callId);
    }
    const record = parseRecord(line.toString());
    if (!record || record.type === "thread") return;
    if (!this.end || record.type === "run-start") this.updatedAt = record.at;
    this.take(record);
  }

  private close(callId: string): void {
    this.calls.delete(callId);
    if (this.asking?.callId === callId) this.asking = undefined;
  }

  private take(event: ThreadEvent): void {
    switch (event.type) {
      case "user":
        if (event.steer) break;
        [this.startedAt, this.costs, this.planStep] = [event.at, { earlier: 0, last: 0 }, undefined];
        break;
      case "run-start":
        [this.start, this.end, this.asking, this.answer] = [event, undefined, undefined, ""];
        this.startedAt ||= event.at;
        this.costs = { earlier: this.costs.earlier + this.costs.last, last: 0 };
        this.calls.clear();
        break;
      case "run-end":
        this.end = event;
        // A process that was killed leaves its request open, and the next one to open the log writes the end.
        if (event.status !== "paused" && event.error?.code !== "run.interrupted") this.asking = undefined;
        break;
      case "assistant":
        [this.answer, this.asking] = [event.text, undefined];
        this.costs.last += event.usage?.cost ?? 0;
        break;
      case "spent":
        this.costs.last = event.cost ?? 0;
        break;
      case "plan":
        this.planStep = event.steps.find(({ status }) => status === "active")?.text;
        break;
      case "approval-request":
      case "question":
        this.asking = event;
        break;
      case "approval":
      case "rewind":
        this.asking = undefined;
        break;
      case "tool-start":
        this.close(event.callId);
        this.calls.set(event.callId, event.title ?? event.tool);
        break;
      case "tool-result":
        this.close(event.callId);
    }
  }
}
