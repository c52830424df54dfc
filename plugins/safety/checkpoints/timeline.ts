// What the log says has happened to each file, in order, for working out what is still to review.
import type { FileChange } from "#kernel/contracts/changes";
import type { Thread } from "#kernel/contracts/threads";
import { type ChangeLog, type Entry, inverted } from "./change-log.ts";

export interface Moment extends FileChange {
  /**
   * `agent` needs review, and `settled` does not: it was kept, or is an undo. With `reviewed`, the user kept part of
   * the changes, and those from `before` to `after` were left.
   */
  kind: "agent" | "settled" | "reviewed";
  seq: number;
  at: number;
  entry?: Entry;
}

/** Only files with a change that was not kept are listed, each from its first such change. */
export function timelinesOf({ events }: Thread, changeLog: ChangeLog): Map<string, Moment[]> {
  const timelines = new Map<string, Moment[]>();
  const add = (moment: Moment): void => {
    if (!timelines.get(moment.path)?.push(moment)) timelines.set(moment.path, [moment]);
  };
  for (const entry of changeLog.entries) {
    const { path, before, after, of: seq, startedAt: at, step, kept, disowned } = entry;
    if (step && !disowned) add({ path, before, after, seq, at, entry, kind: kept ? "settled" : "agent" });
  }
  const undone = new Map<number, FileChange[]>();
  const wasLast = (path: string, undo: number, redo: number): boolean =>
    !timelines.get(path)?.some(({ seq }) => seq > undo && seq < redo);
  for (const event of events) {
    const { seq, at } = event;
    if (event.type === "undo") {
      undone.set(seq, event.files);
      for (const file of event.files) add({ ...file, seq, at, kind: "settled" });
    } else if (event.type === "changes-kept" && event.reviewed) {
      for (const file of event.reviewed.files) add({ ...file, seq: event.reviewed.asOf + 0.5, at, kind: "reviewed" });
    } else if (event.type === "redo") {
      for (const file of event.partial?.files ?? []) add({ ...file, seq, at, kind: "agent" });
      const paths = new Set(event.paths);
      for (const file of inverted(undone.get(event.of) ?? []).filter(({ path }) => paths.has(path))) {
        // An undo that is redone at once leaves the review as it was.
        const others = timelines.get(file.path)?.filter((moment) => moment.seq !== event.of) ?? [];
        if (wasLast(file.path, event.of, seq)) timelines.set(file.path, others);
        else add({ ...file, seq, at, kind: "agent" });
      }
    }
  }
  return new Map(
    [...timelines].flatMap(([path, moments]) => {
      moments.sort((one, other) => one.seq - other.seq);
      const keptAll = moments.findLastIndex(({ kind, before, after }) => kind === "reviewed" && !before && !after);
      const first = moments.findIndex(({ kind }, index) => kind === "agent" && index > keptAll);
      return first < 0 ? [] : [[path, moments.slice(first)]];
    }),
  );
}
