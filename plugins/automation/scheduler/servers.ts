// Which live processes serve a folder's tasks. Each holds a lock of its own, so one that dies stops counting at once.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { ifPresent, saveFile } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { LockHolder, Locks } from "#kernel/contracts/locks";
import { BACKGROUND_TASKS, type Scheduling } from "#kernel/contracts/tasks";
import type { Undo } from "#kernel/contracts/tokens";
import { ENABLE_ACTION } from "./actions.ts";

/** Another scheduler that has not called for this long may have been turned off. */
const RECENT_TICK_MS = 15 * 60_000;
const REPEATED = "repeated";

const isThisProcess = ({ pid, machine }: LockHolder): boolean => pid === process.pid && machine === hostname();

function whileOpen(servers: LockHolder[]): string {
  if (servers.some(({ host }) => host !== "vscode")) return "the program that runs them is open";
  return servers.every(isThisProcess) ? "this window is open" : "this folder is open in VS Code";
}

export class Servers {
  constructor(
    private readonly folder: string,
    private readonly workspace: Workspace,
    private readonly locks: Locks,
  ) {}

  async join(): Promise<Undo> {
    for (const folder of this.lockFolders().filter((each) => !this.locks.holder(each)))
      try {
        fs.rmdirSync(folder);
      } catch {
        // Another process has just made it, or removed it.
      }
    const lock = await this.locks.acquire(join(this.folder, "live", randomUUID()));
    return () => ("release" in lock ? lock.release() : undefined);
  }

  /** One tick may have been typed by hand, so only a second one soon after it shows a scheduler. */
  noteTick(): Promise<void> {
    return saveFile(this.tickPath, this.hasRecentTick() ? REPEATED : "");
  }

  async scheduling(): Promise<Scheduling> {
    const servers = this.lockFolders().flatMap((folder) => this.locks.holder(folder) ?? []);
    const service = await this.workspace.find(BACKGROUND_TASKS);
    const isServiceInstalled = service?.isInstalled() ?? false;
    const state = (by: Scheduling["by"], text: string, actions: Scheduling["actions"] = []): Scheduling => ({
      by,
      servers,
      isServiceInstalled,
      text,
      actions: service ? actions : [],
    });
    if (!this.workspace.settings.get("tasksHooks"))
      return state(
        "off",
        'Scheduled tasks are turned off by the "tasksHooks" setting. You can still run them yourself.',
      );
    const daemon = servers.find(({ host }) => host === "cli");
    if (daemon)
      return isServiceInstalled
        ? state("daemon", "Tasks run in the background, also while SleepyCode is closed.")
        : state("daemon", `Tasks run until the task daemon (process ${daemon.pid}) is stopped.`, [ENABLE_ACTION]);
    if (this.hasRecentTick() && ifPresent(() => fs.readFileSync(this.tickPath, "utf8")) === REPEATED)
      return state("tick", "Another scheduler, such as cron, has checked these tasks in the last 15 minutes.");
    const by = servers.length ? "open" : "nothing";
    const now = servers.length
      ? `Tasks run only while ${whileOpen(servers)}.`
      : "Nothing is running the schedule, so no task will start by itself.";
    if (!isServiceInstalled) return state(by, now, [ENABLE_ACTION]);
    return state(
      by,
      `${now} The background service is installed, but is not running this folder's tasks. It can take a minute to find a new folder.`,
      [{ ...ENABLE_ACTION, label: "Restart background tasks" }],
    );
  }

  private hasRecentTick(): boolean {
    return Math.abs(Date.now() - (ifPresent(() => fs.statSync(this.tickPath).mtimeMs) ?? 0)) < RECENT_TICK_MS;
  }

  private get tickPath(): string {
    return join(this.folder, "last-tick");
  }

  private lockFolders(): string[] {
    const parent = join(this.folder, "live");
    return (ifPresent(() => fs.readdirSync(parent)) ?? []).map((name) => join(parent, name));
  }
}
