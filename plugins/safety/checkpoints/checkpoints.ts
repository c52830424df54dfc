// Loaded by the first edit, so everything that an edit does not need is imported on first use.
import { inject, injectable } from "#kernel/api";
import type { ChangedFile, Changes, HistoryTurn, Selection, UndoReport, UndoRequest } from "#kernel/contracts/changes";
import { FILES, type Files } from "#kernel/contracts/files";
import type { GitDiff } from "#kernel/contracts/git";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Session } from "#kernel/contracts/sessions";
import type { Thread } from "#kernel/contracts/threads";
import { ChangeLog } from "./change-log.ts";
import { historyOf } from "./history.ts";
import { jobGap } from "./job-gaps.ts";
import { Recorder } from "./recorder.ts";
import { Store } from "./store.ts";

@injectable()
export class Checkpoints implements Changes {
  readonly recorder: Recorder;
  private readonly store: Store;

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
    return (await import("./changed-files.ts")).changedFiles(this.store, thread, selection);
  }

  backgroundWarning(thread: Thread, selection: Selection = {}): string | undefined {
    return jobGap(new ChangeLog(thread), selection);
  }

  undo(session: Session, request: UndoRequest = {}): Promise<UndoReport> {
    return session.withRun(async (run) => {
      await this.recorder.recover(run);
      return (await import("./undo.ts")).undo(this.store, this.workspaceFiles, run, request);
    });
  }

  redo(session: Session, selection: Selection = {}): Promise<UndoReport> {
    return session.withRun(async (run) =>
      (await import("./undo.ts")).redo(this.store, this.workspaceFiles, run, selection),
    );
  }

  keep(session: Session, selection: Selection = {}): Promise<void> {
    return session.withRun(async (run) => (await import("./undo.ts")).keep(this.store, run, selection));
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
}
