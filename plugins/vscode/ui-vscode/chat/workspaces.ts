import { existsSync } from "node:fs";
import { codeOf } from "#kernel/api";
import type { CommandResult } from "#kernel/contracts/commands";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import { THREADS } from "#kernel/contracts/threads";
import { editorSettingsOf } from "./other-folders.ts";

/** The folder of a new thread, and what to do once no chat uses it. */
export type Start = Pick<NonNullable<CommandResult["startIn"]>, "folder"> & Partial<CommandResult["startIn"]>;

/** The window's own workspace, and those of the threads that work in a checkout or in another folder. */
export class Workspaces {
  private readonly others = new Map<string, Start & { workspace: Promise<Workspace> }>();

  constructor(readonly own: Workspace) {}

  async at(start: Start): Promise<Workspace> {
    const { folder } = start;
    if (folder === this.own.root) return this.own;
    const other = this.others.get(folder) ?? { ...start, workspace: this.open(folder) };
    this.others.set(folder, other);
    return other.workspace.catch((error: unknown) => {
      this.others.delete(folder);
      throw error;
    });
  }

  /** The window's own workspace continues its tasks. It can also read a thread whose folder is gone, but not continue it. */
  async of(threadId: string): Promise<Workspace> {
    const threads = await this.own.get(THREADS);
    try {
      threads.summary(threadId);
      return this.own;
    } catch (error) {
      if (codeOf(error) !== "usage.unknown-thread") throw error;
    }
    const { header, activeEvents } = threads.open(threadId);
    const isOwned = activeEvents.findLast((event) => event.type === "run-start")?.owner;
    const isOfTask = isOwned && threads.worktreeLogs().some(({ id }) => id === threadId);
    return isOfTask || !existsSync(header.workspace) ? this.own : this.at({ folder: header.workspace });
  }

  async reloadOthers(): Promise<void> {
    for (const { folder, workspace } of this.others.values()) if (existsSync(folder)) await (await workspace).reload();
  }

  async close(folder: string): Promise<void> {
    const other = this.others.get(folder);
    this.others.delete(folder);
    await (await other?.workspace)?.dispose();
    await other?.leave?.();
  }

  async closeOthers(): Promise<void> {
    await Promise.allSettled([...this.others.keys()].map((folder) => this.close(folder)));
  }

  private async open(folder: string): Promise<Workspace> {
    const { own } = this;
    const [host, first] = [await own.get(HOST), own.untrustedSettings];
    // What the folder's VS Code settings restrict is restricted in its checkouts too.
    const checkout = await host.openWorkspace(folder, {
      untrustedSettings: first && (() => own.untrustedSettings ?? first),
    });
    if (checkout.configRoot === own.configRoot) return checkout;
    const { configRoot } = checkout;
    await checkout.dispose();
    return host.openWorkspace(folder, { untrustedSettings: () => editorSettingsOf(configRoot, host) });
  }
}
