import type { FileChange, FileVersion } from "#kernel/contracts/changes";
import { mergeContents } from "./merge.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";

export const EXPIRED = "its saved copy is damaged, or was deleted to stay within checkpointStorageBytes";
export const CONFLICT = "it conflicts with a later change to the same lines";

export type Reversal = { version: FileVersion | undefined } | { reason: string };

/** Takes one change out of `present`, and keeps whatever else has happened to the file. */
export function reverseOne(store: Store, { before, after }: FileChange, present: FileVersion | undefined): Reversal {
  const mode =
    present && !present.link && (before?.mode === after?.mode || present.mode !== after?.mode)
      ? present.mode
      : before?.mode;
  const withContent = (version: FileVersion | undefined): Reversal => ({
    version: version && (version.link ? version : { hash: version.hash, mode: mode ?? present?.mode }),
  });
  if (sameContent(present, after) || sameContent(present, before)) return withContent(before);
  if (sameContent(before, after)) return withContent(present);
  if (!present) return { reason: "it was deleted later" };
  if (!before || !after)
    return { reason: before ? "a new file now exists at that path" : "it was edited after it was created" };
  if (before.link || after.link || present.link) return { reason: CONFLICT };
  const [base, old, now] = [after, before, present].map(({ hash }) => store.get(hash));
  if (!base || !old || !now) return { reason: EXPIRED };
  const merged = mergeContents(base, old, now);
  return merged ? withContent({ hash: store.put(merged) }) : { reason: CONFLICT };
}

/** `changes` are one file's, oldest first. */
export function reverseAll(store: Store, changes: FileChange[], present: FileVersion | undefined): Reversal {
  const joined: FileChange[] = [];
  for (const change of changes) {
    const last = joined.at(-1);
    if (last && sameVersion(last.after, change.before)) last.after = change.after;
    else joined.push({ ...change });
  }
  return joined.reduceRight<Reversal>(
    (reached, change) => ("reason" in reached ? reached : reverseOne(store, change, reached.version)),
    { version: present },
  );
}
