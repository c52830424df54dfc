import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderKey, holds, ifPresent, inject, injectable, type PluginContext, SleepyError } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import {
  type HomeThreads,
  type MissingFolder,
  type Thread,
  type ThreadHeader,
  type ThreadLabels,
  THREADS,
  type Threads,
  type ThreadSummary,
} from "#kernel/contracts/threads";
import { readLabels, saveLabels } from "./labels.ts";
import { LOG_VERSION } from "./log-format.ts";
import { LATEST, MovedFolders, WORKTREES } from "./moved-folders.ts";
import { noteChange, orderedIds } from "./order.ts";
import { EXTENSION, isStored, openingOf, rootOf, storedLogs, summaryOf, threadFolders } from "./summaries.ts";
import { ThreadLog } from "./thread-log.ts";

@injectable()
class ThreadStore implements Threads {
  private readonly folder: string;
  private readonly pointer: string;
  private readonly moved: MovedFolders;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(LOCKS) private readonly locks: Locks,
  ) {
    this.folder = join(host.home, "threads", workspace.key);
    this.pointer = join(this.folder, LATEST);
    this.moved = new MovedFolders(host.home, locks);
    this.followFolder();
  }

  create({ parent }: { parent?: string } = {}): Thread {
    return this.logOf(`${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`, parent);
  }

  open(id: string): Thread {
    const thread = isStored(this.folder, id) ? this.logOf(id) : this.elsewhere(id);
    thread.refresh();
    return thread;
  }

  latest(): Thread | undefined {
    const named = ifPresent(() => readFileSync(this.pointer, "utf8"));
    const isCurrent = named && isStored(this.folder, named) && !readLabels(this.pathOf(named)).archived;
    const id = isCurrent ? named : this.list().sort((a, b) => b.updatedAt - a.updatedAt)[0]?.id;
    return id ? this.open(id) : undefined;
  }

  list(limit = Infinity, { archived = false } = {}): ThreadSummary[] {
    const summaries: ThreadSummary[] = [];
    for (const id of orderedIds(this.folder, archived)) {
      if (summaries.length >= limit) break;
      if (isStored(this.folder, id) && !openingOf(this.pathOf(id)).header?.parent) summaries.push(this.summary(id));
    }
    return summaries;
  }

  logs(): ReturnType<Threads["logs"]> {
    return storedLogs(this.folder);
  }

  worktreeLogs(): ReturnType<Threads["logs"]> {
    const keys = ifPresent(() => readdirSync(join(this.folder, WORKTREES))) ?? [];
    return keys.flatMap((key) => storedLogs(join(dirname(this.folder), key)));
  }

  existInHome(): boolean {
    return threadFolders(this.host.home).some((folder) =>
      ifPresent(() => readdirSync(folder))?.some((file) => file.endsWith(EXTENSION)),
    );
  }

  async inHome(): Promise<HomeThreads> {
    const { HomeThreadFiles } = await import("./home-threads.ts");
    return new HomeThreadFiles(this.host.home, (folder, id) => this.logOf(id, undefined, folder).writtenBy());
  }

  summary(id: string): ThreadSummary {
    return summaryOf(this.storedPath(id), this.logOf(id).writtenBy() !== undefined);
  }

  async search(query: string, limit?: number): Promise<ThreadSummary[]> {
    return (await import("./search.ts")).search(this, query, limit);
  }

  async label(id: string, labels: ThreadLabels): Promise<void> {
    await saveLabels(this.storedPath(id), labels);
    noteChange(this.folder, id);
  }

  async fork(id: string, through?: number): Promise<Thread> {
    return (await import("./fork-and-delete.ts")).fork(this, id, through);
  }

  async delete(id: string): Promise<void> {
    const path = this.storedPath(id);
    const { remove } = await import("./fork-and-delete.ts");
    await this.logOf(id).whileLocked(() => remove(path));
  }

  async missingFolders(): Promise<MissingFolder[]> {
    return (await import("./adopt.ts")).missingFolders(this.moved, this.folder, this.realHome());
  }

  async adopt(source: { thread: string } | { folder: string }): Promise<string[]> {
    const only = "thread" in source ? source.thread : undefined;
    const from = "thread" in source ? this.folderWith(source.thread) : this.moved.threadsOf(source.folder);
    if (!from) throw this.notHere(only ?? "");
    if (from === this.folder) return [];
    const ids = (await import("./adopt.ts")).adopt(this.moved, from, this.folder, only);
    this.followFolder();
    return ids;
  }

  private followFolder(): void {
    const { root, configRoot } = this.workspace;
    if (root === configRoot) this.moved.follow(root);
  }

  private realHome(): string {
    return ifPresent(() => realpathSync.native(this.host.home)) ?? this.host.home;
  }

  private pathOf(id: string): string {
    return join(this.folder, id + EXTENSION);
  }

  private storedPath(id: string): string {
    if (!isStored(this.folder, id)) throw this.notHere(id);
    return this.pathOf(id);
  }

  /** Another folder's thread, such as a worktree's, can be read here but not continued. */
  private elsewhere(id: string): ThreadLog {
    const folder = this.folderWith(id);
    if (!folder) throw this.notHere(id);
    return Object.assign(this.logOf(id, undefined, folder), { lock: () => Promise.reject(this.notHere(id)) });
  }

  private folderWith(id: string): string | undefined {
    return threadFolders(this.host.home).find((folder) => isStored(folder, id));
  }

  private logOf(id: string, parent?: string, folder = this.folder): ThreadLog {
    const header: ThreadHeader = {
      type: "thread",
      version: LOG_VERSION,
      id,
      workspace: folder === this.folder ? this.workspace.root : (rootOf(join(folder, id + EXTENSION)) ?? ""),
      createdAt: Date.now(),
      parent,
    };
    return new ThreadLog(folder, header, this.locks, {
      began: (written) => {
        if (!written.parent) writeFileSync(this.pointer, id);
        this.registerWithOrigin();
        this.followFolder();
      },
      ended: () => noteChange(folder, id),
    });
  }

  private registerWithOrigin(): void {
    const { root, configRoot, key } = this.workspace;
    if (root === configRoot) return;
    const list = join(dirname(this.folder), folderKey(configRoot), WORKTREES);
    mkdirSync(list, { recursive: true, mode: 0o700 });
    writeFileSync(join(list, key), "");
  }

  private notHere(id: string): SleepyError {
    const stored = this.folderWith(id);
    const folder = stored && rootOf(join(stored, id + EXTENSION));
    const problem = `This folder has no thread "${id}".`;
    if (folder && !existsSync(folder) && !holds(this.realHome(), folder))
      return new SleepyError({
        code: "usage.unknown-thread",
        problem,
        next: `The thread belongs to ${folder}, which no longer exists.`,
        actions: [{ label: "Move that folder's threads here", command: ["threads", "adopt", folder] }],
      });
    const advice = folder
      ? {
          next: `The thread belongs to ${folder}.`,
          actions: [{ label: "Open it there", command: ["--dir", folder, "--thread", id] }],
        }
      : { actions: [{ label: "List the threads", command: ["threads", "list"] }] };
    return new SleepyError({ code: "usage.unknown-thread", problem, ...advice });
  }
}

export function activate(context: PluginContext): void {
  context.provide(THREADS, context.create(ThreadStore));
}
