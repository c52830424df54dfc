// Puts stored versions into the workspace, each whole or not at all.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { contentHash, messageOf, recordOf, replaceFile } from "#kernel/api";
import type { CheckpointClock, FileChange, FileNote, FileVersion } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { isMissingFromEditor } from "./editor-changes.ts";
import { EXPIRED, reverseAll } from "./reverse.ts";
import { CLOCK_SLACK_MS, contentAt, entryAt, sameContent, sameVersion, type Store } from "./store.ts";

const CHANGED_JUST_NOW = "it changed while it was being restored";

export interface CurrentFile {
  onDisk?: FileVersion;
  /** The unsaved content in an editor, if it differs. */
  unsaved?: FileVersion;
}

function matchesDisk(path: string, content: Buffer | undefined): boolean {
  const found = contentAt(path, entryAt(path));
  return found && content ? found.equals(content) : found === content;
}

function replaceOnDisk(path: string, old: Buffer | undefined, content: Buffer | undefined): void {
  if (!matchesDisk(path, old)) throw new Error(CHANGED_JUST_NOW);
  if (content) replaceFile(path, content, { keepAttributes: true });
  else fs.unlinkSync(path);
}

function hasFiles(folder: string): boolean {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .some((entry) => !entry.isDirectory() || hasFiles(join(folder, entry.name)));
}

export class Restorer {
  /** Changes to make on disk only, under an editor that has unsaved typing. */
  private readonly behindEditor = new WeakSet<FileChange>();

  constructor(
    private readonly store: Store,
    private readonly files: Files,
    private readonly clock: CheckpointClock,
  ) {}

  /** Stores the file as it is on disk and as the user sees it, so that nothing is lost by replacing either. */
  async present(path: string): Promise<CurrentFile> {
    const absolute = join(this.store.root, path);
    if (this.isBehindLink(absolute)) return {};
    const stats = entryAt(absolute);
    const content = !stats || stats.isFile() ? await this.files.read(absolute) : undefined;
    const onDisk = this.store.capture(absolute, stats);
    if (!content || contentHash(content) === onDisk?.hash) return { onDisk };
    return { onDisk, unsaved: { hash: this.store.put(content), mode: onDisk?.mode } };
  }

  /** What must be done to take one file's `changes` out of it, or why that is not possible. */
  plan(path: string, changes: FileChange[], { onDisk, unsaved }: CurrentFile): FileChange[] | { reason: string } {
    // The editor stopped following the file when the user began to type, so it lacks the newest changes.
    const inEditor =
      unsaved && onDisk ? changes.findLastIndex((change) => !isMissingFromEditor(this.store, change, unsaved)) + 1 : 0;
    const steps: FileChange[] = [];
    // The disk goes first, since an editor refuses to save over a file that differs from the one that it loaded.
    for (const [some, before] of [
      [changes.slice(inEditor), onDisk],
      [changes.slice(0, inEditor), unsaved],
    ] as const) {
      if (!some.length) continue;
      const reversal = reverseAll(this.store, some, before);
      if ("reason" in reversal) return reversal;
      const step = { path, before, after: reversal.version };
      if (unsaved && before === onDisk) this.behindEditor.add(step);
      steps.push(step);
    }
    return steps;
  }

  /** Returns the changes that could not be made. Folders left empty are removed too, if they were made after `since`. */
  async apply(changes: FileChange[], since: number): Promise<FileNote[]> {
    const failures = new Map<string, string>();
    const applyAll = async (some: FileChange[]): Promise<void> => {
      for (const change of some) {
        try {
          if (!failures.has(change.path) && !sameVersion(change.before, change.after)) await this.applyOne(change);
        } catch (error) {
          failures.set(change.path, recordOf(error).code === "file.changed" ? CHANGED_JUST_NOW : messageOf(error));
        }
      }
    };
    const deletions = changes.filter(({ before, after }) => before && !after);
    const folders = new Map<string, number>();
    for (const path of deletions.map((change) => join(this.store.root, change.path))) {
      // A file older than the change came by a move, which may have brought its folder along.
      const wasMoved = this.isOlder(entryAt(path)?.birthtimeMs || since, since);
      folders.set(dirname(path), wasMoved ? 0 : (folders.get(dirname(path)) ?? since));
    }
    // Deletions come first, as they may clear the way for a folder or a file of the same name.
    await applyAll(deletions);
    for (const [folder, madeAfter] of folders) this.removeEmptyFolders(folder, madeAfter);
    await applyAll(changes.filter(({ after }) => after));
    return [...failures].map(([path, reason]) => ({ path, reason }));
  }

  /** Folders are not recorded. If only empty ones are left in a moved folder, they follow its files back. */
  returnEmptyFolders(moved: { from: string; to: string }, since: number): void {
    const [from, to] = [join(this.store.root, moved.from), join(this.store.root, moved.to)];
    try {
      if (![from, to].every((path) => entryAt(path)?.isDirectory() && !this.isBehindLink(path))) return;
      if (hasFiles(to)) return;
      for (const name of fs.readdirSync(to)) fs.renameSync(join(to, name), join(from, name));
      fs.rmdirSync(to);
      this.removeEmptyFolders(dirname(to), since);
    } catch {
      // An empty folder that stays does no harm, and the undo must still be logged.
    }
  }

  private async applyOne(change: FileChange): Promise<void> {
    const { before, after } = change;
    const path = join(this.store.root, change.path);
    if (this.isBehindLink(path)) throw new Error("one of its parent folders is now a symbolic link");
    const [old, content] = [before, after].map((version) => version && this.store.get(version.hash));
    if ((before && !old) || (after && !content)) throw new Error(EXPIRED);
    if (!before && entryAt(path)?.isDirectory()) {
      if (fs.readdirSync(path).length) throw new Error("a folder now exists at that path");
      fs.rmdirSync(path);
    }
    if (!sameContent(before, after)) {
      if (old) this.store.keepForever(old);
      const changesKind = before?.link || after?.link;
      if (this.behindEditor.has(change) && !changesKind) replaceOnDisk(path, old, content);
      else {
        if (before && (!after || changesKind)) await this.files.apply({ kind: "file.delete", path, before: old });
        if (content && after?.link) {
          fs.mkdirSync(dirname(path), { recursive: true });
          fs.symlinkSync(content, path);
        } else if (content)
          await this.files.apply({ kind: "file.write", path, before: changesKind ? undefined : old, after: content });
      }
      if (!matchesDisk(path, content)) throw new Error("the editor did not save the change");
    }
    if (after?.mode !== undefined && after.mode !== before?.mode) fs.chmodSync(path, after.mode);
  }

  private removeEmptyFolders(start: string, since: number): void {
    for (let folder = start; folder !== this.store.root; folder = dirname(folder)) {
      if (this.isOlder(entryAt(folder)?.birthtimeMs ?? 0, since)) return;
      try {
        fs.rmdirSync(folder);
      } catch {
        // It is not empty.
        return;
      }
    }
  }

  private isOlder(fileTime: number, than: number): boolean {
    return this.clock.elapsed(fileTime, than) > CLOCK_SLACK_MS;
  }

  private isBehindLink(path: string): boolean {
    for (let folder = dirname(path); folder.length > this.store.root.length; folder = dirname(folder))
      if (entryAt(folder)?.isSymbolicLink()) return true;
    return false;
  }
}
