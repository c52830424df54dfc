import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fromParts, ifPresent, inject, injectable, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import { HOST, type Host } from "#kernel/contracts/kernel";
import type { ModelReply } from "#kernel/contracts/models";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { LoggedRequest } from "#kernel/contracts/request-log";

type Entry = Omit<LoggedRequest, "id" | "usage" | "error"> & { reply?: ModelReply; error?: ErrorRecord };

const LISTED = 100;
/** Each entry holds a whole conversation, so a day's log can be very large. */
const TAIL_BYTES = 64 * 2 ** 20;
const NEWLINE = 10;

/** The whole lines from byte `start` on. One that is cut off or damaged has no `entry`. */
async function* linesOf(path: string, start: number): AsyncGenerator<{ start: number; end: number; entry?: Entry }> {
  let pieces: Buffer[] = [];
  for await (let chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
    for (let cut; (cut = chunk.indexOf(NEWLINE) + 1); chunk = chunk.subarray(cut), pieces = []) {
      const line = Buffer.concat([...pieces, chunk.subarray(0, cut)]);
      yield { start, end: (start += line.length), entry: parsed(line) };
    }
    pieces.push(chunk);
  }
}

function parsed(line: Buffer): Entry | undefined {
  try {
    const entry = JSON.parse(line.toString()) as Entry;
    return typeof entry.at === "number" ? entry : undefined;
  } catch {
    return undefined;
  }
}

@injectable()
export class RequestLogReader {
  /** Logs only grow, so a second listing reads what is new. */
  private readonly known = new Map<string, { end: number; items: LoggedRequest[] }>();

  constructor(@inject(HOST) private readonly host: Host) {}

  async list({ workspace }: CommandInput): Promise<ResultOf<"requests list">> {
    const names = ifPresent(() => readdirSync(join(this.host.home, "logs"))) ?? [];
    const days = names.flatMap((name) => /^requests-([\d-]+)\.jsonl$/.exec(name)?.[1] ?? []).sort();
    let items: LoggedRequest[] = [];
    for (const day of days.reverse())
      if (items.length < LISTED) items = [...items, ...(await this.itemsOf(day)).toReversed()].slice(0, LISTED);
    const rows = items.map(({ id, at, model, durationMs, error }) => [
      id,
      new Date(at).toISOString(),
      model,
      `${durationMs} ms`,
      error ?? "",
    ]);
    const off = workspace.settings.get("requestLogs")
      ? []
      : ['New requests are not logged while "requestLogs" is off.'];
    return {
      ...fromParts(rows.length ? { rows } : "No requests have been logged.", ...off),
      json: { items, problems: [] },
    };
  }

  async show(id: string): Promise<CommandResult> {
    const [, day, start] = /^([\d-]+):(\d{1,15})$/.exec(id) ?? [];
    if (day && ifPresent(() => statSync(this.pathOf(day)))) {
      for await (const { entry } of linesOf(this.pathOf(day), Number(start))) {
        if (entry) return { text: JSON.stringify(entry, null, 2), json: entry };
        break;
      }
    }
    throw new SleepyError({
      code: "usage.unknown-request",
      problem: `There is no request "${id}".`,
      actions: [{ label: "List the requests", command: ["requests", "list"] }],
    });
  }

  private pathOf(day: string): string {
    return join(this.host.home, "logs", `requests-${day}.jsonl`);
  }

  private async itemsOf(day: string): Promise<LoggedRequest[]> {
    const { size } = statSync(this.pathOf(day));
    const earlier = this.known.get(day);
    const read =
      earlier && earlier.end <= size ? { end: earlier.end, items: [...earlier.items] } : { end: 0, items: [] };
    for await (const { start, end, entry } of linesOf(this.pathOf(day), Math.max(read.end, size - TAIL_BYTES))) {
      read.end = end;
      if (!entry) continue;
      const { at, durationMs, model, thread, reply, error } = entry;
      read.items.push({
        id: `${day}:${start}`,
        at,
        durationMs,
        model,
        thread,
        usage: reply?.usage,
        error: error?.problem,
      });
    }
    this.known.set(day, read);
    return read.items;
  }
}
