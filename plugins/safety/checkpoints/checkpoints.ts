// Loaded by the first edit, so everything that an edit does not need is imported on first use.
import { inject, injectable } from "#kernel/api";
import type {
  ChangedFile,
  Changes,
  HistoryTurn,
  ReviewState,
  Selection,
  UndoReport,
  UndoRequest,
} from "#kernel/contracts/changes";
import { FILES, type Files } from "#kernel/contracts/files";
import type { GitDiff } from "#kernel/contracts/git";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Session } from "#kernel/contracts/sessions";
import type { Thread } from "#kernel/contracts/threads";
import { ChangeLog, pathsOf } from "./change-log.ts";
import { historyOf } from "./history.ts";
import { jobGap } from "./job-gaps.ts";
import type { Pending } from "./pending.ts";
import { Recorder } from "./recorder.ts";
import { Store } from "./store.ts";

@injectable()
export class Checkpoints implements Changes {
  readonly recorder: Recorder;
  private readonly store: Store;
  private loadedPending?: Promise<Pending>;

  constructor(
    @inject(HOST) host: Host,
    @inject(WORKSPACE) workspace: Workspace,
    @inject(FILES) private readonly workspaceFiles: Files,
  ) {
    this.store = new Store(host, workspace);
    this.recorder = new Recorder(this.store);
  }

  history(thread: Thread): HistoryTurn[] {
    return historyOf(this.store, thread);
  }

  async files(thread: Thread, selection: Selection = {}): Promise<ChangedFile[]> {
    await this.recorder.waitForSnapshots();
    if (!selection.pending) return (await import("./changed-files.ts")).changedFiles(this.store, thread, selection);
    const { asChangedFiles } = await import("./pending.ts");
    const files = await (await this.pending()).of(thread, selection.path);
    return files.flatMap((file) => asChangedFiles(this.store, file));
  }

  backgroundWarning(thread: Thread, selection: Selection = {}): string | undefined {
    return jobGap(new ChangeLog(thread), selection);
  }

  undo(session: Session, request: UndoRequest = {}): Promise<UndoReport> {
    return session.withRun(async (run) => {
      await this.recorder.recover(run);
      if (!request.pending) return (await import("./undo.ts")).undo(this.store, this.workspaceFiles, run, request);
      const { undoPending } = await import("./undo-pending.ts");
      return undoPending(this.store, this.workspaceFiles, await this.pending(), run, request);
    });
  }

  redo(session: Session, selection: Selection = {}): Promise<UndoReport> {
    return session.withRun(async (run) =>
      (await import("./redo.ts")).redo(this.store, this.workspaceFiles, run, selection),
    );
  }

  redoable(thread: Thread, turn?: number): string[] {
    const { undos, prompts } = new ChangeLog(thread);
    const last = undos.at(-1);
    if (turn !== undefined)
      return [...pathsOf(undos.flatMap(({ entries }) => entries.filter((entry) => entry.turn === turn)))];
    return last && last.event.seq > (prompts.at(-1)?.seq ?? 0) ? [...pathsOf(last.files)] : [];
  }

  async keep(session: Session, selection: Selection & { hunk?: string } = {}): Promise<void> {
    const [{ keepEvent }, pending] = [await import("./keep.ts"), await this.pending()];
    // An edit is logged before it is made, and must not be kept unseen.
    await this.recorder.waitForEdits();
    const event = await keepEvent(this.store, pending, session.thread, selection);
    if (event)
      await session.withRun(async ({ log }) => log.append({ type: "changes-kept", ...event }), { alongside: true });
  }

  async reviewStates(thread: Thread, turn: number | "all"): Promise<Record<string, ReviewState>> {
    return (await this.pending()).states(thread, turn);
  }

  async stage(thread: Thread, selection: Selection = {}): Promise<string[]> {
    return (await import("./staging.ts")).stage(this.store, thread, selection);
  }

  async previewCommit(thread: Thread, selection: Selection = {}): Promise<GitDiff> {
    return (await import("./staging.ts")).previewCommit(this.store, thread, selection);
  }

  async commit(thread: Thread, message: string, selection: Selection = {}): ReturnType<Changes["commit"]> {
    return (await import("./staging.ts")).commit(this.store, thread, message, selection);
  }

  track<Result>(run: Run, work: () => Promise<Result>, title = "Hook"): Promise<Result> {
    return this.recorder.track(run, work, { title });
  }

  async restorable(run: Run, files: string[]): Promise<string[]> {
    await this.recorder.waitForSnapshots();
    return (await import("./restorable.ts")).restorable(this.store, run, files);
  }

  userSaved(absolute: string, content: Buffer): void {
    this.recorder.userSaved(this.store.pathOf(absolute), content);
  }

  private pending(): Promise<Pending> {
    return (this.loadedPending ??= import("./pending.ts").then(
      ({ Pending }) => new Pending(this.store, this.workspaceFiles),
    ));
  }
}
