// What the model knows of each file is kept in its results, so it follows rewinds and survives a restart.
import { contentHash, isRecord } from "#kernel/api";
import type { ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";

/** The `details` of a result after which the model knows the file to contain `content`, or to be gone. */
export function seen({ relative }: ResolvedPath, content: Buffer | undefined): Record<string, unknown> {
  return { path: relative, seenHash: content ? contentHash(content) : null };
}

/** As `seen`, for a call that changes several files. The hashes are by the files' relative names. */
export function seenAll(hashes: Map<string, string | undefined>): Record<string, unknown> {
  return { seenHashes: Object.fromEntries([...hashes].map(([name, hash]) => [name, hash ?? null])) };
}

/** The hash of the content that the model last knew the file to have. */
export function lastSeenHash({ relative }: ResolvedPath, run: Run): string | undefined {
  let hash: unknown;
  run.thread.activeEvents.findLast((event) => {
    if (event.type !== "tool-result" || !event.details) return false;
    const { path, seenHash, seenHashes } = event.details;
    if (isRecord(seenHashes) && Object.hasOwn(seenHashes, relative)) hash = seenHashes[relative];
    else if (path === relative) hash = seenHash;
    return hash !== undefined;
  });
  return typeof hash === "string" ? hash : undefined;
}

export function readStateOf(file: ResolvedPath, content: Buffer, run: Run): "unread" | "current" | "stale" {
  const hash = lastSeenHash(file, run);
  if (!hash) return "unread";
  return hash === contentHash(content) ? "current" : "stale";
}

/** Whether read_file has taken this name for another that looks like it. */
export function wasReadAs({ relative }: ResolvedPath, run: Run): boolean {
  return run.thread.activeEvents.some((event) => event.type === "tool-result" && event.details?.askedAs === relative);
}
