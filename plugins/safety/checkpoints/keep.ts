// Works out the event that marks changes as reviewed.
import type { Selection } from "#kernel/contracts/changes";
import type { EventData } from "#kernel/contracts/events";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Thread } from "#kernel/contracts/threads";
import { changedFiles } from "./changed-files.ts";
import { ChangeLog, idsOf } from "./change-log.ts";
import { contentOf, stored, withContent } from "./file-review.ts";
import { noHunk, PENDING, withHunks } from "./hunks.ts";
import { mergeContents } from "./merge.ts";
import { asChangedFiles, type Pending, type PendingFile, sidesOf } from "./pending.ts";
import { selectWithMoves } from "./selection.ts";
import { sameContent, type Store } from "./store.ts";

type Request = Selection & { hunk?: string };

/** The file's reviewed content with a hunk added. It is one of the pending hunks, or one from the diff of a turn. */
function withHunk(store: Store, thread: Thread, file: PendingFile, request: Request): Buffer | undefined {
  const [shown] = withMovesOnce(request.pending ? asChangedFiles(store, file) : changedFiles(store, thread, request));
  if (!shown?.hunks.some(({ id }) => id === request.hunk)) return undefined;
  if (request.pending) return withHunks(shown, (id) => id === request.hunk, PENDING);
  const [without, reviewed] = [withHunks(shown, (id) => id !== request.hunk), contentOf(store, file.reviewed)];
  return without && shown.after && reviewed ? mergeContents(without, shown.after, reviewed) : shown.after;
}

/** Undefined if there is nothing to keep. */
export async function keepEvent(
  store: Store,
  pending: Pending,
  thread: Thread,
  request: Request,
): Promise<EventData["changes-kept"] | undefined> {
  const [changeLog, asOf] = [new ChangeLog(thread), thread.events.at(-1)?.seq ?? 0];
  const { hunk, path } = request;
  if (!request.pending && hunk === undefined) {
    const { entries } = selectWithMoves(store, changeLog, request);
    const changes = idsOf(entries.filter(({ disowned }) => !disowned || path !== undefined));
    return changes.length ? { changes } : undefined;
  }
  const files = await pending.of(thread, path, changeLog);
  if (hunk !== undefined) {
    const [file] = files;
    const content = file && files.length === 1 ? withHunk(store, thread, file, request) : undefined;
    if (!file || !content) throw noHunk(hunk, request);
    const reviewed = withContent(file.reviewed, content);
    if (file.current && !sameContent(reviewed, file.current)) {
      const [before, after] = [stored(store, reviewed), stored(store, file.current)];
      return {
        changes: [],
        reviewed: { asOf, files: [{ path: file.path, movedFrom: file.movedFrom, before, after }] },
      };
    }
  }
  if (!files.length) return undefined;
  const paths = new Set(files.flatMap(sidesOf));
  const entries = changeLog.entries.filter(({ kept, undone, ...entry }) => paths.has(entry.path) && !kept && !undone);
  return { changes: idsOf(entries), reviewed: { asOf, files: [...paths].map((each) => ({ path: each })) } };
}
