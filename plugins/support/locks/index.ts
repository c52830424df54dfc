import { mkdirSync, readdirSync, rmdirSync, unlinkSync, utimes, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, inject, injectable, type PluginContext } from "#kernel/api";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { type LockHolder, LOCKS, type Locks } from "#kernel/contracts/locks";
import type { Undo } from "#kernel/contracts/tokens";
import { claimName, HEARTBEAT_MS, isAlive, parseClaim } from "./claims.ts";

/** Two that claim at the same instant both step back, so even a caller that does not wait tries a few times. */
const MIN_TRIES = 5;

/**
 * Each contender files a claim and then looks for others. It holds the lock only if it sees no live one, so two can
 * never both hold it, and taking over from a dead process needs no step that could remove a live claim.
 */
@injectable()
class FolderLocks implements Locks {
  readonly held = new Set<Undo>();
  private host: string;

  constructor(@inject(HOST) { hostKind }: Host) {
    this.host = hostKind;
  }

  holdAs(host: string): void {
    this.host = host;
  }

  async acquire(folder: string, waitMs = 0): Promise<{ release: Undo } | { holder: LockHolder }> {
    const deadline = Date.now() + waitMs;
    const name = claimName(this.host);
    for (let tries = 1; ; tries++) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // The last holder may remove the folder at this very moment.
      if (!ifPresent(() => (writeFileSync(join(folder, name), ""), true))) continue;
      const holder = findRival(folder, name);
      if (!holder) return { release: this.hold(folder, name) };
      unlinkSync(join(folder, name));
      if (tries >= MIN_TRIES && Date.now() >= deadline) return { holder };
      await new Promise((resolve) => setTimeout(resolve, 2 + Math.random() * Math.min(10 * tries, 100)));
    }
  }

  holder(folder: string): LockHolder | undefined {
    return ifPresent(() => findRival(folder));
  }

  private hold(folder: string, name: string): Undo {
    const path = join(folder, name);
    const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => undefined), HEARTBEAT_MS).unref();
    const release = (): void => {
      if (!this.held.delete(release)) return;
      clearInterval(heartbeat);
      try {
        unlinkSync(path);
        rmdirSync(folder);
      } catch {
        // Someone else has filed a claim there, or has removed the folder.
      }
    };
    this.held.add(release);
    return release;
  }
}

/** A contender, which has a claim of its `own`, also removes dead claims. One that only looks may not be able to write. */
function findRival(folder: string, own?: string): LockHolder | undefined {
  for (const name of readdirSync(folder)) {
    const claim = name === own ? undefined : parseClaim(name);
    if (!claim) continue;
    if (isAlive(claim, join(folder, name))) return claim;
    if (own) ifPresent(() => unlinkSync(join(folder, name)));
  }
  return undefined;
}

export function activate(context: PluginContext): void {
  const locks = context.create(FolderLocks);
  context.provide(LOCKS, locks);
  context.onDispose(() => locks.held.forEach((release) => release()));
}
