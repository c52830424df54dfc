import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix, relative, sep } from "node:path";
import { contentHash, ifPresent } from "#kernel/api";
import type { FileVersion } from "#kernel/contracts/changes";
import type { Host, Workspace } from "#kernel/contracts/kernel";

export const HAS_MODES = process.platform !== "win32";

/** File times come from a coarser clock than ours. */
export const CLOCK_SLACK_MS = 20;
const RECENT_USE_MS = 60_000;

export function entryAt(path: string): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

/** For a path that may be unreadable or not even valid. */
export function entryIfPossible(path: string): fs.Stats | undefined {
  try {
    return entryAt(path);
  } catch {
    return undefined;
  }
}

/** For our own files. One that cannot be read counts as missing. */
export function readIfPossible(path: string): Buffer | undefined {
  try {
    // A missing file is common, and an exception is slow.
    return entryAt(path) && fs.readFileSync(path);
  } catch {
    return undefined;
  }
}

export function signatureOf(stats: fs.Stats | undefined): string {
  return stats ? [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino, stats.mode].join(" ") : "";
}

/** The parent folders of a path from the workspace root, nearest first. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** The content of a file, or the target of a link. */
export function contentAt(path: string, stats: fs.Stats | undefined): Buffer | undefined {
  if (stats?.isSymbolicLink()) return fs.readlinkSync(path, "buffer");
  return stats?.isFile() ? ifPresent(() => fs.readFileSync(path)) : undefined;
}

export function versionOf(hash: string, stats: fs.Stats): FileVersion {
  return stats.isSymbolicLink() ? { hash, link: true } : { hash, mode: HAS_MODES ? stats.mode & 0o777 : undefined };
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
  /** What undo and redo took out of the workspace. It may be the only copy, so the storage limit does not apply. */
  private readonly undone: string;
  readonly userFolder: string;
  /** For what is kept about this workspace alone. */
  readonly own: string;
  /** Bytes added since the storage limit was last checked. */
  added = 0;

  constructor(
    readonly host: Host,
    readonly workspace: Workspace,
  ) {
    this.root = workspace.root;
    this.folder = join(host.home, "checkpoints", "v1");
    this.blobs = join(this.folder, "blobs");
    this.undone = join(this.folder, "undone");
    this.userFolder = host.env.HOME ?? host.env.USERPROFILE ?? homedir();
    this.own = join(this.folder, "workspaces", workspace.key);
  }

  /** From the workspace root, with forward slashes. */
  pathOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, "/");
  }

  put(content: Buffer): string {
    const hash = contentHash(content);
    const path = join(this.blobs, hash);
    const stats = entryAt(path);
    if (!stats || !readIfPossible(path)?.equals(content)) {
      this.write(path, content);
      this.added += content.length;
    } else if (Date.now() - stats.mtimeMs > RECENT_USE_MS) {
      // The oldest copies are dropped first, and this one is in use again.
      fs.utimesSync(path, new Date(), new Date());
    }
    return hash;
  }

  /** For after a command, when a full disk must not cost the record of what changed. */
  putIfPossible(content: Buffer): string {
    try {
      return this.put(content);
    } catch {
      return contentHash(content);
    }
  }

  /** Undefined when the copy has been dropped or is damaged. */
  get(hash: string): Buffer | undefined {
    for (const folder of [this.blobs, this.undone]) {
      const content = readIfPossible(join(folder, hash));
      if (content && contentHash(content) === hash) return content;
    }
    return undefined;
  }

  /** Changes when the copy is dropped or written to. */
  signatureOfCopy(hash: string): string {
    return signatureOf(entryAt(join(this.blobs, hash)));
  }

  keepForever(content: Buffer): void {
    const path = join(this.undone, contentHash(content));
    if (!readIfPossible(path)?.equals(content)) this.write(path, content);
  }

  /** Stores what is at an absolute path. Undefined unless that is a file or a link. */
  capture(path: string, stats = entryAt(path)): FileVersion | undefined {
    const content = contentAt(path, stats);
    return stats && content && versionOf(this.put(content), stats);
  }

  /** Makes one of our own folders, in place of any file that is in its way. */
  makeFolder(path: string): void {
    if (ifPresent(() => fs.statSync(path))?.isDirectory()) return;
    if (path !== dirname(this.folder)) this.makeFolder(dirname(path));
    if (entryAt(path)?.isFile()) fs.rmSync(path, { force: true });
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
  }

  write(path: string, content: Buffer | string): void {
    const draft = `${path}.${process.pid}.tmp`;
    const write = (): boolean => (fs.writeFileSync(draft, content, { mode: 0o600 }), true);
    try {
      if (!ifPresent(write)) {
        this.makeFolder(dirname(path));
        write();
      }
      if (entryAt(path)?.isDirectory()) fs.rmSync(path, { recursive: true });
      fs.renameSync(draft, path);
    } catch (error) {
      ifPresent(() => fs.unlinkSync(draft));
      throw error;
    }
  }
}
