// Puts stored versions into the workspace, each whole or not at all.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, messageOf, recordOf } from "#kernel/api";
import type { FileChange, FileNote, FileVersion } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { EXPIRED } from "./reverse.ts";
import { CLOCK_SLACK_MS, entryAt, HAS_MODES, sameContent, sameVersion, type Store } from "./store.ts";

export class Restorer {
  constructor(
    private readonly store: Store,
    private readonly files: Files,
  ) {}

  /** Stores the file as the user sees it, unsaved edits included, so that nothing is lost by replacing it. */
  async present(path: string): Promise<FileVersion | undefined> {
    const absolute = join(this.store.root, path);
    const stats = this.isBehindLink(absolute) ? undefined : entryAt(absolute);
    if (!stats?.isFile()) return stats && this.store.capture(absolute, stats);
    const content = await this.files.read(absolute);
    return content && { hash: this.store.put(content), mode: HAS_MODES ? stats.mode & 0o777 : undefined };
  }

  /** Gives the changes that could not be made. Folders that are left empty go too, if they were made after `since`. */
  async apply(changes: FileChange[], since: number): Promise<FileNote[]> {
    const failures: FileNote[] = [];
    // Deletions come first, as they may clear the way for a folder or a file of the same name.
    for (const change of changes.toSorted((one, other) => Number(Boolean(one.after)) - Number(Boolean(other.after)))) {
      try {
        if (!sameVersion(change.before, change.after)) await this.applyOne(change, since);
      } catch (error) {
        failures.push({
          path: change.path,
          reason: recordOf(error).code === "file.changed" ? "it changed just now" : messageOf(error),
        });
      }
    }
    return failures;
  }

  private async applyOne({ path: name, before, after }: FileChange, since: number): Promise<void> {
    const path = join(this.store.root, name);
    if (this.isBehindLink(path)) throw new Error("a folder above it is now a link");
    const [old, content] = [before, after].map((version) => version && this.store.get(version.hash));
    if (after && !content) throw new Error(EXPIRED);
    if (!before && entryAt(path)?.isDirectory()) {
      if (fs.readdirSync(path).length) throw new Error("a folder has taken its place");
      fs.rmdirSync(path);
    }
    // A file older than the change came by a move, which may have brought its folder along.
    const foldersSince = (entryAt(path)?.birthtimeMs || since) < since - CLOCK_SLACK_MS ? 0 : since;
    const changesKind = before?.link || after?.link;
    if (before && (!after || changesKind)) await this.files.apply({ kind: "file.delete", path, before: old });
    if (!after || !content) return this.removeEmptyFolders(dirname(path), foldersSince);
    if (after.link) {
      fs.mkdirSync(dirname(path), { recursive: true });
      return fs.symlinkSync(content, path);
    }
    if (!sameContent(before, after))
      await this.files.apply({ kind: "file.write", path, before: changesKind ? undefined : old, after: content });
    if (after.mode !== undefined && after.mode !== before?.mode) fs.chmodSync(path, after.mode);
  }

  private removeEmptyFolders(start: string, since: number): void {
    for (let folder = start; folder !== this.store.root; folder = dirname(folder)) {
      if (
        (entryAt(folder)?.birthtimeMs ?? 0) < since - CLOCK_SLACK_MS ||
        ifPresent(() => fs.readdirSync(folder))?.length
      )
        return;
      fs.rmdirSync(folder);
    }
  }

  private isBehindLink(path: string): boolean {
    for (let folder = dirname(path); folder.length > this.store.root.length; folder = dirname(folder))
      if (entryAt(folder)?.isSymbolicLink()) return true;
    return false;
  }
}
