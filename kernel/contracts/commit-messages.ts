import type { GitDiff } from "./git.ts";
import type { Run } from "./runs.ts";
import type { Token } from "./tokens.ts";

export interface DraftRequest {
  /** What the commit will contain. */
  diff: GitDiff;
  /** What the user or the task asked for, oldest first. */
  prompts: string[];
  /** What the agent said about its work. */
  summary?: string;
  /** The work was stopped before it was complete. */
  isUnfinished?: boolean;
  signal?: AbortSignal;
}

export interface CommitDraft {
  message: string;
  /** Why no model wrote it. It is then a plain description of the change. */
  problem?: string;
}

export interface CommitMessages {
  /** Makes one request to the run's model, which counts as the run's spending. It does not fail. */
  draft(request: DraftRequest, run: Run): Promise<CommitDraft>;
  /** A plain description of the change, with no request. */
  describe(diff: GitDiff): string;
}

export const COMMIT_MESSAGES: Token<CommitMessages> = "commit-messages";
