import type { GitDiff } from "./git.ts";
import type { MoveSides } from "./moves.ts";
import type { Action } from "./problems.ts";
import type { Run } from "./runs.ts";
import type { Session } from "./sessions.ts";
import type { Thread } from "./threads.ts";
import type { Token } from "./tokens.ts";

/** A stored file. For a link, the content is its target. */
export interface FileVersion {
  hash: string;
  /** Permission bits, where known. */
  mode?: number;
  link?: boolean;
}

/** A file of which there is no copy, as it was before a command. Its path is absolute if it is outside the workspace. */
export interface SourceFile {
  path: string;
  size: number;
  /** With this, any change counts as a loss. Without it, the file is lost when it is gone or shorter. */
  modifiedAt?: number;
}

/** Its path is as in `SourceFile`. */
export interface ReplacedFile {
  path: string;
  /** When the old file was made. */
  bornAt: number;
}

/** Paths are from the workspace root, with forward slashes. A missing version means that there was no file. */
export interface FileChange {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
  /** Why it may not be the agent's change. Undo asks first. */
  doubt?: string;
  /** What it may have been made from. Once one of these is lost, undo skips the change unless its file is selected and confirmed. */
  sources?: SourceFile[];
  /** The old path, if the tool said that this is a move. Other moves are found by their content. */
  movedFrom?: string;
}

export interface FileNote {
  path: string;
  reason: string;
}

/** One file's part in the event numbered `of`. */
export interface ChangeId {
  of: number;
  path: string;
}

declare module "./events.ts" {
  interface EventData {
    /** What one call or hook changed. A subagent's is copied to its parents. An edit's is logged just before the edit. */
    changes: {
      callId?: string;
      title: string;
      startedAt: number;
      files: FileChange[];
      uncovered?: FileNote[];
      /** The event after which a command started. Its changes may be logged after its result, though before `run-end`. */
      within?: number;
      /** Found by comparing the tree, so it misses ignored files and effects outside the folder. */
      observed?: boolean;
      /** Made through an editor, whose unsaved text has the change too. */
      inEditor?: boolean;
    };
    /** A command put new files in place of these, of which there is no copy, as `sed -i` does. */
    "files-replaced": { files: ReplacedFile[] };
    /** The edit that was announced did not happen. */
    "changes-void": { changes: ChangeId[] };
    /** `disowned` changes had a `doubt`, and the user chose not to undo them. */
    "changes-kept": {
      changes: ChangeId[];
      disowned?: boolean;
      /** What was left to review in some files, as of an event: from `before` to `after`, or nothing if both are missing. */
      reviewed?: { asOf: number; files: FileChange[] };
    };
    /** What an undo or redo is about to do, so that one which is killed can be finished. */
    "undo-start": { kind: "undo" | "redo"; files: FileChange[] };
    /** `files` is what the undo did. Undoing a hunk reverses no whole change, and joins the changes of `hunkOfTurn`. */
    undo: {
      changes: ChangeId[];
      files: FileChange[];
      hunkOfTurn?: number;
      /** What it did besides reversing `changes`: hunks of a turn, or of several if there is no `turn`. */
      parts?: (FileChange & { turn?: number })[];
      rewoundFrom?: number;
    };
    /** `paths` were redone whole. In the files of `partial`, only its `changes` were. */
    redo: { of: number; paths: string[]; partial?: { changes: ChangeId[]; files: FileChange[] } };
  }
}

/** Which changes are meant. Turns and steps count from 1 within the thread. */
export interface Selection {
  /** By default the last turn that has changes, of `path` if that is given. `all` is the whole thread. */
  turn?: number | "all";
  /** One call's changes, in place of a turn's. */
  step?: number | "last";
  /** Includes all later changes. */
  onward?: boolean;
  /** A file or folder. One side of a move selects the other too. */
  path?: string;
  /**
   * In place of a turn or step: what waits for review in the whole thread. That is how the files, with any unsaved
   * text, differ from their last reviewed state. Stage and commit take whole files, and ignore it.
   */
  pending?: boolean;
}

/** A change is `reverted` if it was taken out by other means than undo, such as Ctrl+Z or git. */
export type ReviewState = "pending" | "kept" | "committed" | "reverted";

export interface Hunk {
  /** Derived from the hunk's content, so a stale click finds nothing. */
  id: string;
  /** Lines count from 1. */
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each starts with a space, `-`, `+` or `\`. */
  lines: string[];
}

/** The net effect of the selected changes on one file, without what the user did between them. */
export interface ChangedFile extends MoveSides {
  path: string;
  status: "created" | "modified" | "deleted";
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** With `movedFrom`: what that file contained. */
  beforeMove?: Buffer;
  added: number;
  removed: number;
  /** It is binary, or its copies have been deleted from storage, so it has no hunks. */
  opaque?: "binary" | "expired" | "large";
  hunks: Hunk[];
  kept: boolean;
  doubt?: string;
}

export interface HistoryStep {
  step: number;
  title: string;
  callId?: string;
  files: ({ path: string; undone: boolean; kept: boolean } & MoveSides)[];
  uncovered: FileNote[];
}

export interface HistoryTurn {
  turn: number;
  /** The `user` event that started it. */
  seq: number;
  at: number;
  prompt: string;
  /** A rewind has taken it out of the conversation. */
  rewound: boolean;
  steps: HistoryStep[];
}

export interface UndoRequest extends Selection {
  /** One hunk of `path`, by its id. */
  hunk?: string;
  /** Also rewinds the conversation to before the turn or step. Implies `onward`. */
  rewind?: boolean;
  /** Asked once about files that may contain the user's work. Without a yes they are skipped; undefined means that nobody answered. */
  confirm?(doubtful: FileNote[]): Promise<boolean | undefined>;
}

export interface UndoReport {
  /** What was selected, such as `turn 3`. */
  subject: string;
  /** The files that were restored. */
  restored: string[];
  /** The restored files that went from one path to another. */
  moved?: { path: string; movedFrom: string }[];
  /** Skipped files: they conflict with later edits, may contain the user's work, or could not be written. */
  left: FileNote[];
  /** Restored files that `stage` had staged. They are no longer staged. */
  unstaged?: string[];
  /** Restored files that someone else had staged. The git index still has their earlier content. */
  stillStaged?: string[];
  /** What was never recorded, in sentences to show. */
  notCovered: string[];
  /** The user cancelled at the question about their own work, so nothing was done. */
  cancelled?: boolean;
  /** Whether the conversation moved. */
  rewound: boolean;
  /** The prompt that a rewind took out, for the composer. */
  prompt?: string;
  /** Commands that undo a skipped file anyway. */
  actions?: Action[];
}

/** What the agent changed, and how to undo it. Undo and redo fail while the session is running. */
export interface Changes {
  history(thread: Thread): HistoryTurn[];
  /** Leaves out what has been undone. Unlike `history`, it waits for the changes of a command that has just ended. */
  files(thread: Thread, selection?: Selection): Promise<ChangedFile[]>;
  /** What to tell the user if a background job may have made changes that the selection lacks. */
  backgroundWarning?(thread: Thread, selection?: Selection): string | undefined;
  undo(session: Session, request?: UndoRequest): Promise<UndoReport>;
  /** Reverses the last undo, or the selected part of the last undo that touched the selection. */
  redo(session: Session, selection?: Selection): Promise<UndoReport>;
  /** The files that `redo` would change, for the whole thread only if no message was sent since that undo. */
  redoable?(thread: Thread, turn?: number): string[];
  /** Marks changes, or one hunk of `path`, as reviewed, also while the session is running. They can still be undone. */
  keep(session: Session, selection?: Selection & { hunk?: string }): Promise<void>;
  /** What has become of the changes that are not undone, by path. */
  reviewStates?(thread: Thread, turn: number | "all"): Promise<Record<string, ReviewState>>;
  /** By default the whole thread. Fails with `review.mixed` if a file also contains the user's changes, `review.unrelated` if others are staged. */
  stage(thread: Thread, selection?: Selection): Promise<string[]>;
  /** What `commit` would commit, without the content of protected files. It fails as `stage` does, and stages nothing. */
  previewCommit?(thread: Thread, selection?: Selection): Promise<GitDiff>;
  /** Stages as `stage` does, then commits. The repository's hooks run. */
  commit(thread: Thread, message: string, selection?: Selection): Promise<{ commit: string; paths: string[] }>;
  /** Records whatever `work` changes in the workspace as a step of the run's turn. Calls may nest. */
  track<Result>(run: Run, work: () => Promise<Result>, title?: string): Promise<Result>;
  /** Which of these files, as absolute paths, undo could restore if a command deleted them all now. */
  restorable?(run: Run, files: string[]): Promise<string[]>;
  /** The editor reports each save by the user, so that a command running meanwhile is not credited with it. */
  userSaved(absolute: string, content: Buffer): void;
}

/** Measures the time windows that undo depends on, such as how long a command ran or how old a file is. */
export interface CheckpointClock {
  /** Milliseconds between two epoch times, each from `Date.now()` or a file's stats. Negative if `to` is earlier. */
  elapsed(from: number, to: number): number;
}

export const HISTORY_ACTION: Action = { label: "Show the history", command: ["history"] };

export const CHANGES: Token<Changes> = "changes";
/** Optional. A host can supply one through `startSleepyCode({ services })`. The default is real time. */
export const CHECKPOINT_CLOCK: Token<CheckpointClock> = "checkpoint-clock";

declare module "./commands.ts" {
  interface CommandJson {
    undo: UndoReport;
    redo: UndoReport;
  }
}
