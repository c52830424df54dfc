import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, inject, injectable, type PluginContext, SleepyError } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import { type Thread, type ThreadHeader, THREADS, type Threads, type ThreadSummary } from "#kernel/contracts/threads";
import { completeLines, LOG_VERSION, parseRecord } from "./log-format.ts";
import { readFrom, ThreadLog } from "./thread-log.ts";

const EXTENSION = ".jsonl";
const OPENING_BYTES = 16_384;

@injectable()
class ThreadStore implements Threads {
  private readonly folder: string;
  /** Names the last thread, so that finding it takes the same time however many there are. */
  private readonly pointer: string;

  constructor(
    @inject(HOST) host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(LOCKS) private readonly locks: Locks,
  ) {
    this.folder = join(host.home, "threads", workspace.key);
    this.pointer = join(this.folder, "latest");
  }

  create({ parent }: { parent?: string } = {}): Thread {
    return this.logOf(`${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`, parent);
  }

  open(id: string): Thread {
    if (!isStored(this.folder, id)) throw this.notHere(id);
    const thread = this.logOf(id);
    thread.refresh();
    return thread;
  }

  latest(): Thread | undefined {
    const named = ifPresent(() => readFileSync(this.pointer, "utf8"));
    const id = named && isStored(this.folder, named) ? named : this.list(1)[0]?.id;
    return id ? this.open(id) : undefined;
  }

  list(limit = Infinity): ThreadSummary[] {
    const names = ifPresent(() => readdirSync(this.folder))?.filter((name) => name.endsWith(EXTENSION)) ?? [];
    const files = names.map((name) => {
      const path = join(this.folder, name);
      return { id: name.slice(0, -EXTENSION.length), path, updatedAt: ifPresent(() => statSync(path).mtimeMs) ?? 0 };
    });
    const summaries: ThreadSummary[] = [];
    for (const file of files.sort((a, b) => b.updatedAt - a.updatedAt)) {
      if (summaries.length >= limit) break;
      const { header, name } = openingOf(file.path);
      if (!header?.parent) summaries.push({ ...file, name });
    }
    return summaries;
  }

  private logOf(id: string, parent?: string): ThreadLog {
    const header: ThreadHeader = {
      type: "thread",
      version: LOG_VERSION,
      id,
      workspace: this.workspace.root,
      createdAt: Date.now(),
      parent,
    };
    return new ThreadLog(this.folder, header, this.locks, (written) => {
      if (!written.parent) writeFileSync(this.pointer, id);
    });
  }

  private notHere(id: string): SleepyError {
    const all = dirname(this.folder);
    const key = ifPresent(() => readdirSync(all))?.find((name) => isStored(join(all, name), id));
    const folder = key && openingOf(join(all, key, id + EXTENSION)).header?.workspace;
    const next = folder
      ? `It belongs to another one: add --dir "${folder}".`
      : 'Run "sleepycode threads list" for the ids.';
    return new SleepyError({ code: "usage.unknown-thread", problem: `This folder has no thread "${id}".`, next });
  }
}

function isStored(folder: string, id: string): boolean {
  return /^[\w-]+$/.test(id) && existsSync(join(folder, id + EXTENSION));
}

/** A log's header and the start of its first prompt, without reading the rest. */
function openingOf(path: string): { header?: ThreadHeader; name: string } {
  const bytes = readFrom(path, 0, OPENING_BYTES);
  const header = parseRecord(completeLines(bytes).lines[0] ?? "");
  // Matched as text, since a long prompt's line runs past the bytes read.
  const start = /"type":"user","text":"((?:[^"\\\n]|\\[^u]|\\u\w{4}){0,80})/.exec(bytes.toString())?.[1] ?? "";
  const name = (JSON.parse(`"${start}"`) as string).replace(/\s+/g, " ").trim();
  return { header: header?.type === "thread" ? header : undefined, name };
}

export function activate(context: PluginContext): void {
  context.provide(THREADS, context.create(ThreadStore));
}
