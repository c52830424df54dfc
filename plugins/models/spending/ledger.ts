import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, inject, injectable } from "#kernel/api";
import { HOST, type Host } from "#kernel/contracts/kernel";
import type { Usage } from "#kernel/contracts/models";

const VERSION = 1;

export interface Entry extends Usage {
  at: number;
  model: string;
  /** The thread that made the request, then those of the runs above it. */
  threads: string[];
  /** A subscription paid for it. */
  inPlan?: boolean;
}

/** The local calendar day, as YYYY-MM-DD. */
export function dayOf(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A line for each request and a file for each day, which every process appends to. */
@injectable()
export class Ledger {
  readonly folder: string;
  private today = { day: "", offset: 0, spent: 0 };

  constructor(@inject(HOST) host: Host) {
    this.folder = join(host.home, "usage");
  }

  add(entry: Entry): void {
    // The first line break keeps the entry apart from one that a crash left torn.
    const line = `\n${JSON.stringify({ version: VERSION, ...entry })}`;
    const append = (): true => (appendFileSync(this.pathOf(dayOf(entry.at)), line), true);
    if (ifPresent(append)) return;
    mkdirSync(this.folder, { recursive: true });
    append();
  }

  /** Reads only what was added since the last call. */
  spentToday(): number {
    const day = dayOf(Date.now());
    const size = statSync(this.pathOf(day), { throwIfNoEntry: false })?.size ?? 0;
    if (day !== this.today.day || size < this.today.offset) this.today = { day, offset: 0, spent: 0 };
    if (size === this.today.offset) return this.today.spent;
    const added = Buffer.alloc(size - this.today.offset);
    const file = openSync(this.pathOf(day), "r");
    try {
      readSync(file, added, 0, added.length, this.today.offset);
    } finally {
      closeSync(file);
    }
    const whole = added.at(-1) === "}".charCodeAt(0) ? added.length : Math.max(0, added.lastIndexOf("\n"));
    for (const { cost = 0 } of entriesIn(added.toString("utf8", 0, whole))) this.today.spent += cost;
    this.today.offset += whole;
    return this.today.spent;
  }

  since(firstDay: string): Entry[] {
    return (ifPresent(() => readdirSync(this.folder)) ?? [])
      .filter((name) => name.endsWith(".jsonl") && name >= firstDay)
      .sort()
      .flatMap((name) => entriesIn(readFileSync(join(this.folder, name), "utf8")));
  }

  private pathOf(day: string): string {
    return join(this.folder, `${day}.jsonl`);
  }
}

function entriesIn(text: string): Entry[] {
  return text.split("\n").flatMap((line) => {
    try {
      const entry = JSON.parse(line) as Entry & { version: number };
      return entry.version === VERSION ? entry : [];
    } catch {
      return [];
    }
  });
}
