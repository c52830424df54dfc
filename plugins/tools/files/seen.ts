// What the model knows of each file is kept in its results, so it follows rewinds and survives a restart.
import { contentHash } from "#kernel/api";
import type { ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";

/** The `details` of a result after which the model knows the file to contain `content`, or to be gone. */
export function seen({ relative }: ResolvedPath, content: Buffer | undefined): Record<string, unknown> {
  return { path: relative, seenHash: content ? contentHash(content) : null };
}

export function readStateOf({ relative }: ResolvedPath, content: Buffer, run: Run): "unread" | "current" | "stale" {
  const last = run.thread.activeEvents.findLast(
    (event) => event.type === "tool-result" && event.details?.path === relative && "seenHash" in event.details,
  );
  const hash = last?.type === "tool-result" && last.details?.seenHash;
  if (!hash) return "unread";
  return hash === contentHash(content) ? "current" : "stale";
}
