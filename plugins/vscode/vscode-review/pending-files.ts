// Holds the pending changes of the threads that are shown, and reads them again when they may have changed.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { Uri } from "vscode";
import { ifPresent, Listeners, Queue } from "#kernel/api";
import { CHANGES, type ChangedFile, type Changes } from "#kernel/contracts/changes";
import type { EditorUi } from "#kernel/contracts/editor";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Session } from "#kernel/contracts/sessions";

const DELAY_MS = 120;
/** Past this, one reading of all files is quicker. */
const MAX_SINGLE_FILES = 8;

export interface PendingFile extends ChangedFile {
  session: Session;
  root: string;
  address: Uri;
}

interface ThreadFiles {
  session: Session;
  files: PendingFile[];
  /** The path of each file that the thread has changed, by its address. Ctrl+Y can make any of them pending again. */
  touched: Map<string, string>;
  /** How many files are kept and not committed. Counted only while none is pending. */
  kept: number;
}

/** A document may have been opened through a link; the engine's paths have links resolved. */
export function keyOf({ scheme, fsPath }: Uri): string {
  return scheme === "file" ? Uri.file(ifPresent(() => realpathSync.native(fsPath)) ?? fsPath).fsPath : "";
}

export class PendingFiles {
  readonly changed = new Listeners();
  private threads: ThreadFiles[] = [];
  private byKey = new Map<string, PendingFile[]>();
  /** What the next reading must cover. */
  private stale: Set<string> | "all" | undefined;
  private readonly readings = new Queue();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly ui: EditorUi) {}

  /** The keys of the files that exist. */
  get keys(): string[] {
    return [...this.byKey.keys()];
  }

  /** Two threads can have changes in one file. */
  at(address: Uri): PendingFile[] {
    return this.byKey.size ? (this.byKey.get(keyOf(address)) ?? []) : [];
  }

  async of({ thread }: Session): Promise<Pick<ThreadFiles, "files" | "kept">> {
    const find = (): ThreadFiles | undefined => this.threads.find(({ session }) => session.thread.id === thread.id);
    if (!find()) this.stale = "all";
    await this.fresh();
    return find() ?? { files: [], kept: 0 };
  }

  refresh(): void {
    this.stale = "all";
    this.readSoon();
  }

  /** While the user types, only that file is read. */
  fileChanged(address: Uri): void {
    if (!this.threads.some(({ touched }) => touched.size)) return;
    const key = keyOf(address);
    if (!this.threads.some(({ touched }) => touched.has(key))) return;
    const keys = this.stale === "all" ? undefined : new Set(this.stale).add(key);
    this.stale = keys && keys.size <= MAX_SINGLE_FILES ? keys : "all";
    this.readSoon();
  }

  /** Settles when everything that was reported has been read. */
  fresh(): Promise<void> {
    return this.readings.run(() => this.read());
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private readSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.fresh().catch((error: unknown) => this.ui.report(error));
    }, DELAY_MS);
  }

  private async read(): Promise<void> {
    const { stale } = this;
    if (!stale) return;
    this.stale = undefined;
    if (stale === "all") this.threads = await Promise.all(this.ui.shownSessions().map((each) => this.readThread(each)));
    else for (const thread of this.threads) for (const key of stale) await this.readFile(thread, key);
    this.byKey = new Map();
    for (const file of this.threads.flatMap(({ files }) => files.filter(({ after }) => after)))
      this.byKey.set(file.address.fsPath, [...(this.byKey.get(file.address.fsPath) ?? []), file]);
    this.changed.tell();
  }

  private async readThread(session: Session): Promise<ThreadFiles> {
    const { thread } = session;
    const paths = thread.events.flatMap((event) => (event.type === "changes" ? event.files : []));
    const workspace = await this.ui.workspace(session);
    // The thread's own folder may be gone, as a checkout is after a merge.
    const changes =
      paths.length && thread.header.workspace === workspace.root ? await workspace.find(CHANGES) : undefined;
    if (!changes) return { session, files: [], touched: new Map(), kept: 0 };
    const touched = new Map(paths.map(({ path }) => [Uri.file(join(workspace.root, path)).fsPath, path]));
    const files = await this.filesOf(changes, session);
    const states = files.length ? {} : await changes.reviewStates?.(thread, "all");
    return { session, files, touched, kept: Object.values(states ?? {}).filter((state) => state === "kept").length };
  }

  private async readFile(thread: ThreadFiles, key: string): Promise<void> {
    const path = thread.touched.get(key);
    const changes = await (await this.ui.workspace(thread.session)).find(CHANGES);
    if (path === undefined || !changes) return;
    const found = await this.filesOf(changes, thread.session, path);
    const paths = new Set([path, ...found.flatMap((file) => [file.path, file.movedFrom])]);
    const place = thread.files.findIndex((file) => paths.has(file.path));
    const others = thread.files.filter((file) => !paths.has(file.path));
    // With the last pending change gone, the kept files must be counted.
    if (thread.files.length && !others.length && !found.length) this.refresh();
    thread.files = others.toSpliced(place < 0 ? others.length : place, 0, ...found);
  }

  private async filesOf(changes: Changes, session: Session, path?: string): Promise<PendingFile[]> {
    const { root } = await this.ui.workspace(session);
    const files = withMovesOnce(await changes.files(session.thread, { pending: true, path }));
    return files.map((file) => ({ ...file, session, root, address: Uri.file(join(root, file.path)) }));
  }
}
