// Tells the model what an undo or redo did to the files, so that it neither reads them again nor relies on a lost edit.
import { outputFilterOf } from "#kernel/api";
import type { FileChange, FileNote } from "#kernel/contracts/changes";
import { isOpenEntry, PATHS } from "#kernel/contracts/files";
import { REDACTION } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";
import { groupBy } from "./change-log.ts";
import { diffOf } from "./hunks.ts";
import { findMoves, sidesByPath } from "./find-moves.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";

const MAX_FILES = 30;
const MAX_DIFF_CHARS = 4000;
/** Each file gets this much of a diff, until the total is spent. */
const MIN_SHARE_CHARS = 800;
const MAX_LINE_CHARS = 200;
const MAX_COMPARED_BYTES = 2 * 1024 ** 2;

export interface Reminder {
  /** Completes "The user …: FILES." */
  action: string;
  /** What was done to the files, oldest first. */
  changes: FileChange[];
  /** The files that were skipped, and the words that introduce them. */
  skipped: { lead: string; files: FileNote[] };
}

/** The text of a stored file as the model may see it. Undefined if it may not. */
type Reader = (path: string, hash: string) => Buffer | undefined;

async function readerFor(store: Store, run: Run): Promise<Reader> {
  const [paths, filtered] = [await run.scope.get(PATHS), await outputFilterOf(run)];
  (await run.scope.find(REDACTION))?.scan?.();
  return (path, hash) => {
    if (!isOpenEntry(paths, path)) return undefined;
    const content = store.get(hash);
    if (!content || content.length > MAX_COMPARED_BYTES) return undefined;
    // The whole file is filtered, because a hunk may have only a part of a secret.
    return Buffer.from(filtered(content.toString()));
  };
}

function names(files: { path: string }[]): string {
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : "";
  const listed = files.slice(0, MAX_FILES).map(({ path }) => path);
  return listed.join(", ") + more;
}

function diffLines(before: Buffer | undefined, after: Buffer | undefined, maxChars: number): string[] {
  const lines = (before && after ? diffOf(before, after).hunks : [])
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .map((line) =>
      line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS).replace(/[\ud800-\udbff]$/, "")}…` : line,
    );
  let chars = 0;
  const shown = lines.filter((line) => (chars += line.length + 1) <= maxChars);
  if (shown.length && shown.length === lines.length) return shown;
  return [...shown, `(${shown.length ? "The rest of the" : "The"} diff is not shown. Read the file if you need it.)`];
}

function describe(store: Store, changes: FileChange[], read: Reader): string[] {
  const sides = sidesByPath(findMoves(store, changes));
  const files = changes.filter(({ path }) => !sides.get(path)?.movedTo).slice(0, MAX_FILES);
  const share = Math.max(MIN_SHARE_CHARS, MAX_DIFF_CHARS / files.length);
  let room = MAX_DIFF_CHARS;
  return files.flatMap(({ path, before: own, after }) => {
    const from = sides.get(path)?.movedFrom;
    const before = from ? changes.find((change) => change.path === from)?.before : own;
    if (!after) return `${path} no longer exists.`;
    if (!before) return `${path} exists again.`;
    if (sameContent(before, after))
      return from ? `${from} was moved to ${path}, with the same content.` : `Only the file mode of ${path} changed.`;
    const lines = diffLines(read(from ?? path, before.hash), read(path, after.hash), Math.min(share, room));
    room -= lines.join("\n").length;
    return [`${from ? `${from} was moved to ${path}, and` : path} changed as follows (+ is the text now):`, ...lines];
  });
}

export async function tellModel(store: Store, run: Run, { action, changes, skipped }: Reminder): Promise<void> {
  const net = [...groupBy(changes, ({ path }) => path)]
    .map(([path, own]) => ({ path, before: own[0]?.before, after: own.at(-1)?.after }))
    .filter(({ before, after }) => !sameVersion(before, after));
  const lines = skipped.files.length ? [`${skipped.lead}: ${names(skipped.files)}.`] : [];
  if (net.length) {
    // If a filter is broken, no content is shown. The files have changed already, so the model must still be told.
    const read = await readerFor(store, run).catch((): Reader => () => undefined);
    lines.unshift(`The user ${action}: ${names(net)}.`, ...describe(store, net, read));
  }
  if (lines.length) run.log.append({ type: "reminder", passive: true, aboutUndo: true, text: lines.join("\n") });
}
