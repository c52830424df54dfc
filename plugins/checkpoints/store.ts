import fs from "node:fs";
import { join } from "node:path";
import { contentHash, ifPresent } from "#kernel/api";
import type { FileVersion } from "#kernel/contracts/changes";
import type { Host, Workspace } from "#kernel/contracts/kernel";

export const HAS_MODES = process.platform !== "win32";

/** File times come from a coarser clock than ours. */
export const CLOCK_SLACK_MS = 20;

export function entryAt(path: string): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export function sameContent(one: FileVersion | undefined, other: FileVersion | undefined): boolean {
  return one?.hash === other?.hash && !one?.link === !other?.link;
}

export function sameVersion(one: FileVersion | undefined, other: FileVersion | undefined): boolean {
  return sameContent(one, other) && (one?.mode === undefined || other?.mode === undefined || one.mode === other.mode);
}

/** Copies of files, named by their content and shared by all workspaces. */
export class Store {
  readonly root: string;
  readonly folder: string;
  readonly blobs: string;
  /** For what is kept about this workspace alone. */
  readonly own: string;
  /** Bytes added since the storage limit was last looked at. */
  added = 0;

  constructor(
    readonly host: Host,
    readonly workspace: Workspace,
  ) {
    this.root = workspace.root;
    this.folder = join(host.home, "checkpoints", "v1");
    this.blobs = join(this.folder, "blobs");
    this.own = join(this.folder, "workspaces", workspace.key);
  }

  put(content: Buffer): string {
    const hash = contentHash(content);
    const path = join(this.blobs, hash);
    // The oldest copies are dropped first, and this one is in use again.
    if (entryAt(path)?.size === content.length) fs.utimesSync(path, new Date(), new Date());
    else {
      this.write(path, content);
      this.added += content.length;
    }
    return hash;
  }

  /** Undefined when the copy has been dropped or is damaged. */
  get(hash: string): Buffer | undefined {
    const content = ifPresent(() => fs.readFileSync(join(this.blobs, hash)));
    return content && contentHash(content) === hash ? content : undefined;
  }

  /** Stores what is at an absolute path. Undefined unless that is a file or a link. */
  capture(path: string, stats = entryAt(path)): FileVersion | undefined {
    if (stats?.isSymbolicLink()) return { hash: this.put(fs.readlinkSync(path, "buffer")), link: true };
    const content = stats?.isFile() ? ifPresent(() => fs.readFileSync(path)) : undefined;
    return stats && content && { hash: this.put(content), mode: HAS_MODES ? stats.mode & 0o777 : undefined };
  }

  write(path: string, content: Buffer | string): void {
    const draft = `${path}.${process.pid}.tmp`;
    const write = (): boolean => (fs.writeFileSync(draft, content, { mode: 0o600 }), true);
    if (!ifPresent(write)) {
      fs.mkdirSync(join(path, ".."), { recursive: true, mode: 0o700 });
      write();
    }
    fs.renameSync(draft, path);
  }
}
