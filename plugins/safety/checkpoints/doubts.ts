// Asks before an undo that may remove the user's own work.
import type { FileChange, FileNote, UndoRequest } from "#kernel/contracts/changes";
import type { Action } from "#kernel/contracts/problems";
import type { Run } from "#kernel/contracts/runs";
import { type Entry, idsOf } from "./change-log.ts";
import { lostSourceOf } from "./sources.ts";
import type { Store } from "./store.ts";

const MAX_ACTIONS = 3;

type Skipped = Map<FileChange, string>;

export function notesOf(reasons: Skipped): FileNote[] {
  return [...new Map([...reasons].map(([{ path }, reason]) => [path, { path, reason }])).values()];
}

/** A file that may be the only copy of something is undone only when it is selected by itself. */
export function singleFileUndos(
  store: Store,
  request: UndoRequest,
  entries: Entry[],
  skipped: Skipped,
): Action[] | undefined {
  if (request.path !== undefined) return undefined;
  const onlyCopies = entries.filter((entry) => skipped.has(entry) && lostSourceOf(store, entry));
  const turns = new Map(onlyCopies.map(({ path, turn }) => [path, turn]));
  const actions = [...turns].slice(0, MAX_ACTIONS).map(([path, turn]) => ({
    label: `Undo ${path} anyway`,
    command: ["undo", "--turn", String(turn), `--file=${path}`],
  }));
  return actions.length ? actions : undefined;
}

/** Returns the changes that must be skipped, each with its reason. `edited` are files where undo removes typed lines. */
export async function confirmDoubtful(
  store: Store,
  entries: Entry[],
  request: UndoRequest,
  { log }: Run,
  edited: FileChange[] = [],
): Promise<Skipped> {
  const doubtful: Skipped = new Map(edited.map((file) => [file, "you edited the lines that the agent wrote"]));
  const onlyCopies: Skipped = new Map();
  for (const entry of entries) {
    const source = lostSourceOf(store, entry);
    const risk = source && `it may contain the only copy of ${source}`;
    // A yes to the whole list, or -y, must not be enough to remove it.
    if (risk && request.path === undefined) onlyCopies.set(entry, `${risk}. To undo it anyway, undo only this file`);
    else if (risk) doubtful.set(entry, risk);
    else if (entry.doubt && (!entry.kept || entry.disowned)) doubtful.set(entry, entry.doubt);
  }
  const answer = doubtful.size ? await request.confirm?.(notesOf(doubtful)) : true;
  const disowned = answer === false ? entries.filter((entry) => entry.doubt && doubtful.has(entry)) : [];
  if (disowned.length) log.append({ type: "changes-kept", changes: idsOf(disowned), disowned: true });
  return answer ? onlyCopies : new Map([...doubtful, ...onlyCopies]);
}
