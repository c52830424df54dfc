import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { inject, injectable, SleepyError } from "#kernel/api";
import type { CodeIndex, IndexHit, IndexInfo, IndexQuery, SymbolHit } from "#kernel/contracts/code-index";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { WorkspaceIndex } from "./workspace-index.ts";

/** A larger store, of some 1,500 files, takes too long to open for a request to wait. */
const MAX_COLD_BYTES = 4 * 1024 * 1024;
export const INDEX_OFF = "The index is off.";

/** Imports and opens the index on first use, and closes it when the repoIndex setting is turned off. */
@injectable()
export class LazyIndex implements CodeIndex {
  private readonly folder: string;
  private readonly stopListening: () => void;
  private opening?: Promise<WorkspaceIndex>;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {
    this.folder = join(host.home, "index", workspace.key);
    this.stopListening = workspace.onReload(() => {
      if (this.isOn) return;
      void this.opening?.then((index) => index.dispose()).catch(() => undefined);
      this.opening = undefined;
    });
  }

  get isOn(): boolean {
    return this.workspace.settings.get("repoIndex");
  }

  /** Whether the index is already open, or exists and is small enough for a request to wait for it. */
  opensQuickly(): boolean {
    if (this.opening) return true;
    try {
      const segments = existsSync(this.folder) ? readdirSync(this.folder).filter((name) => /^\d/.test(name)) : [];
      const bytes = segments.reduce((sum, name) => sum + statSync(join(this.folder, name)).size, 0);
      return bytes > 0 && bytes <= MAX_COLD_BYTES;
    } catch {
      // Another process is rewriting it.
      return false;
    }
  }

  async open(): Promise<WorkspaceIndex> {
    if (!this.isOn)
      throw new SleepyError({ code: "config.index-off", problem: INDEX_OFF, next: 'Set "repoIndex" to true.' });
    return (this.opening ??= import("./workspace-index.ts").then((code) =>
      code.WorkspaceIndex.open(this.host, this.workspace, this.folder),
    ));
  }

  async info(): Promise<IndexInfo> {
    return (await this.open()).info();
  }

  async keepFresh(): Promise<boolean> {
    return this.isOn && (await this.open()).keepFresh();
  }

  async search(query: string, options?: IndexQuery): Promise<IndexHit[]> {
    return (await this.open()).search(query, options);
  }

  async symbols(query: string, options?: IndexQuery): Promise<SymbolHit[]> {
    return (await this.open()).symbols(query, options);
  }

  async refresh(paths?: string[]): Promise<void> {
    return (await this.open()).refresh(paths);
  }

  async rebuild(): Promise<void> {
    return (await this.open()).rebuild();
  }

  /** Tells an open index that files may have changed. */
  async touch(): Promise<void> {
    (await this.opening?.catch(() => undefined))?.touch();
  }

  async dispose(): Promise<void> {
    this.stopListening();
    await (await this.opening)?.dispose();
  }
}
