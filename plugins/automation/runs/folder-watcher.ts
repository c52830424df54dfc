import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";

/** Watches the files of some folders, and not their subfolders. For a folder that is missing, it waits for it. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly onChange: () => void) {}

  /** Returns whether it has begun to watch something, in which a change may have been missed just before. */
  watch(folders: string[]): boolean {
    const wanted = new Map<string, { folder: string; awaited?: string }>();
    for (let folder of folders) {
      let awaited: string | undefined;
      while (!existsSync(folder) && folder !== dirname(folder)) [folder, awaited] = [dirname(folder), basename(folder)];
      wanted.set(`${folder}\0${awaited ?? ""}`, { folder, awaited });
    }
    for (const key of this.watchers.keys()) if (!wanted.has(key)) this.drop(key);
    const before = this.watchers.size;
    for (const [key, { folder, awaited }] of wanted) if (!this.watchers.has(key)) this.add(key, folder, awaited);
    return this.watchers.size > before;
  }

  private add(key: string, folder: string, awaited?: string): void {
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        // The folder itself was removed, and one that takes its place needs a new watcher.
        if (name === basename(folder)) this.drop(key);
        if (!awaited || !name || name === awaited) this.onChange();
      });
      this.watchers.set(
        key,
        watcher.on("error", () => this.drop(key)),
      );
    } catch {
      // It has just been removed, or the system has no watchers left. The next change tries again.
    }
  }

  private drop(key: string): void {
    this.watchers.get(key)?.close();
    this.watchers.delete(key);
  }
}
