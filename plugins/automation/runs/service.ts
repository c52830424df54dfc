import { existsSync, mkdirSync } from "node:fs";
import { folderKey, inject, injectable, SleepyError } from "#kernel/api";
import { CHANNELS } from "#kernel/contracts/channels";
import { HOST, type Host, type Workspace, type WorkspaceOptions } from "#kernel/contracts/kernel";
import type { ListedRun, RunList } from "#kernel/contracts/run-list";
import { type Inboxes, TASKS, type Tasks } from "#kernel/contracts/tasks";
import { type HomeThreads, type LastRun, THREADS } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { Changes, type Reading } from "./changes.ts";
import { type Checkout, checkoutAt, Checkouts, possibleRoots } from "./checkouts.ts";
import { byUrgency, taskEntry, threadEntry } from "./entries.ts";
import { openWithoutProject } from "./plain-workspace.ts";

const NO_INBOXES: Inboxes = { items: [], watchedFolders: [] };
const LIST_ACTION = { label: "List the runs", command: ["runs"] };

interface Sources {
  threads: HomeThreads;
  tasks?: Tasks;
}

const isLive = ({ where, status }: LastRun): boolean => Boolean(where) || status === "running";

const unknownThread = (id: string): SleepyError =>
  new SleepyError({ code: "usage.unknown-thread", problem: `There is no thread "${id}".`, actions: [LIST_ACTION] });

@injectable()
export class HomeRuns implements RunList {
  private readonly changes = new Changes(
    () => this.read(),
    () => this.host.find(CHANNELS),
  );
  private readonly checkouts: Checkouts;
  private opened?: Promise<Sources>;

  constructor(@inject(HOST) private readonly host: Host) {
    this.checkouts = new Checkouts(host);
  }

  async list(): Promise<ListedRun[]> {
    return (await this.read()).runs;
  }

  watch(listener: () => void): Undo {
    return this.changes.add(listener);
  }

  close(): void {
    this.changes.stop();
  }

  async dismiss(id: string): Promise<void> {
    const { threads } = await this.sources();
    if (!threads.locate(id) && !(await this.taskFolderOf(id))) throw unknownThread(id);
    const run = threads.lastRun(id);
    if (!run || !isLive(run)) await threads.dismiss(id);
    this.changes.check();
  }

  async openWorkspaceOf(id: string, options?: WorkspaceOptions): Promise<Workspace> {
    const { threads } = await this.sources();
    const place = threads.locate(id);
    const ownersFolder = !place || threads.lastRun(id)?.owner ? await this.taskFolderOf(id) : undefined;
    // A checkout that has been removed leaves its threads, which its original folder can still show.
    const isGone = place?.originKey && !existsSync(place.root);
    const origin = isGone ? this.folderWithKey(place.originKey, threads, await this.checkouts.list()) : undefined;
    const folder = ownersFolder ?? origin ?? place?.root;
    if (!folder) throw unknownThread(id);
    if (existsSync(folder)) return this.host.openWorkspace(folder, options);
    throw new SleepyError({
      code: "usage.unknown-thread",
      problem: `The thread belongs to ${folder}, which no longer exists.`,
      next: "If you moved that folder, start SleepyCode in the new place.",
    });
  }

  private async read(): Promise<Reading> {
    const { threads, tasks } = await this.sources();
    const checkouts = await this.checkouts.list();
    const inboxes = (await tasks?.allInboxes?.()) ?? NO_INBOXES;
    const open = new Map(threads.openRuns().map((run) => [run.id, run]));
    const runs: ListedRun[] = [];
    for (const { key, run } of inboxes.items) {
      const thread = open.get(run.thread ?? "");
      const folder = this.folderWithKey(key, threads, checkouts);
      if (!folder) continue;
      runs.push(taskEntry(run, folder, thread && isLive(thread) ? thread : undefined));
      open.delete(run.thread ?? "");
    }
    // A task's run that has left the inbox needs nothing, whatever its log ends with.
    for (const run of open.values())
      if (isLive(run) || !run.owner) runs.push(threadEntry(run, checkoutAt(run.root, checkouts)));
    const unlisted = checkouts.filter(
      ({ name, branch }) => !runs.some((run) => run.worktree === name && run.branch === branch),
    );
    for (const checkout of unlisted) {
      const run = possibleRoots(checkout).flatMap((root) => threads.latestIn(root) ?? [])[0];
      if (run && !run.owner && (await this.checkouts.hasWork(checkout, run.updatedAt)))
        runs.push(threadEntry(run, checkout));
    }
    const folders = [...threads.watchedFolders(), ...inboxes.watchedFolders, ...checkouts.map(({ parent }) => parent)];
    return { runs: runs.filter(({ folder, where }) => where || existsSync(folder)).sort(byUrgency), folders };
  }

  /** The folder whose inbox has the run with this thread or id. */
  private async taskFolderOf(id: string): Promise<string | undefined> {
    const { threads, tasks } = await this.sources();
    const { items } = (await tasks?.allInboxes?.()) ?? NO_INBOXES;
    const key = items.find(({ run }) => run.thread === id || run.id === id)?.key;
    return this.folderWithKey(key, threads, await this.checkouts.list());
  }

  private folderWithKey(key: string | undefined, threads: HomeThreads, checkouts: Checkout[]): string | undefined {
    const known = [...checkouts.map(({ origin }) => origin), ...this.host.trustedFolders()];
    return key && (known.find((folder) => folderKey(folder) === key) ?? threads.rootOfKey(key));
  }

  /** Threads and tasks are services of a workspace, so the home folder serves as one. The host disposes it. */
  private sources(): Promise<Sources> {
    const open = async (): Promise<Sources> => {
      mkdirSync(this.host.home, { recursive: true, mode: 0o700 });
      const workspace = await openWithoutProject(this.host);
      const threads = await (await workspace.get(THREADS)).inHome?.();
      if (threads) return { threads, tasks: await workspace.find(TASKS) };
      throw new SleepyError({
        code: "config.missing-service",
        problem: "The plugin that stores your threads cannot list the runs of all folders.",
      });
    };
    return (this.opened ??= open());
  }
}
