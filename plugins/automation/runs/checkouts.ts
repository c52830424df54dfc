import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { holds, ifPresent } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import { type OpenRecords, WORKTREE_RECORDS } from "#kernel/contracts/worktree-records";
import { WORKTREES } from "#kernel/contracts/worktrees";
import { openWithoutProject } from "./plain-workspace.ts";

/** Asking git is slow, and the user may merge with git itself, which no watcher here would see. */
const KEEP_ANSWER_MS = 10_000;

export interface Checkout {
  name: string;
  branch: string;
  /** The user's folder. */
  origin: string;
  path: string;
  /** The folder of its repository's checkouts, which changes when one is made, merged or removed. */
  parent: string;
}

/** The checkouts of all repositories. */
export class Checkouts {
  private readonly answers = new Map<string, { stamp: string; at: number; hasWork: Promise<boolean> }>();

  constructor(private readonly host: Host) {}

  get folder(): string {
    return join(realpathSync.native(this.host.home), "worktrees");
  }

  async list(): Promise<Checkout[]> {
    const open = await this.host.find(WORKTREE_RECORDS);
    const { folder } = this;
    const repositories = ifPresent(() => readdirSync(folder)) ?? [];
    return open ? repositories.flatMap((name) => checkoutsIn(join(folder, name), open)) : [];
  }

  /** Whether it has commits or changes that the user's folder lacks. `changedAt` is when its thread last wrote. */
  hasWork(checkout: Checkout, changedAt: number): Promise<boolean> {
    const stamp = `${changedAt} ${ifPresent(() => statSync(checkout.parent).mtimeMs)}`;
    const known = this.answers.get(checkout.path);
    if (known?.stamp === stamp && Date.now() - known.at < KEEP_ANSWER_MS) return known.hasWork;
    // One that git cannot read may well have work in it.
    const hasWork = this.askGit(checkout).catch(() => true);
    this.answers.set(checkout.path, { stamp, at: Date.now(), hasWork });
    return hasWork;
  }

  private async askGit({ origin, name }: Checkout): Promise<boolean> {
    const workspace = await openWithoutProject(this.host, origin);
    try {
      const status = await (await workspace.find(WORKTREES))?.get(name);
      return Boolean(status && (status.ahead || status.unsaved.length));
    } finally {
      await workspace.dispose();
    }
  }
}

/** The user's folder may be only a part of its repository, and a thread then works in that part of the checkout. */
export function possibleRoots({ path, origin }: Checkout): string[] {
  const parts = origin.split(sep).slice(1);
  return [path, ...parts.map((_, index) => join(path, ...parts.slice(-index - 1)))];
}

export const checkoutAt = (root: string, checkouts: Checkout[]): Checkout | undefined =>
  checkouts.find(({ path }) => holds(path, root));

function checkoutsIn(parent: string, open: OpenRecords): Checkout[] {
  const records = open(parent);
  return records.names().flatMap((name) => {
    try {
      const { branch, configFrom: origin } = records.read(name);
      return { name, branch, origin, parent, path: join(parent, name) };
    } catch {
      // The list of worktrees reports a damaged record.
      return [];
    }
  });
}
