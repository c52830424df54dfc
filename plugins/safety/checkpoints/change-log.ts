// What a thread's events say about its changes. It reads them all, since a rewind does not move files by itself.
import type { ChangeId, FileChange, FileNote } from "#kernel/contracts/changes";
import type { EventOf } from "#kernel/contracts/events";
import type { Thread } from "#kernel/contracts/threads";

/** One change to one file. */
export interface Entry extends FileChange, ChangeId {
  /** 0 for the undoing of a hunk that several turns made. */
  turn: number;
  /** 0 for the undoing of a hunk. */
  step: number;
  startedAt: number;
  /** A command made it, or a process without an editor, so an editor with unsaved text has not loaded it. */
  onDiskOnly?: boolean;
  undone?: boolean;
  kept?: boolean;
  disowned?: boolean;
}

export interface RecordedStep {
  step: number;
  turn: number;
  seq: number;
  title: string;
  callId?: string;
  uncovered: FileNote[];
}

/** An undo that has not been fully redone. */
export interface Undone {
  event: EventOf<"undo">;
  files: FileChange[];
  entries: Entry[];
  partlyRedone?: boolean;
}

export class ChangeLog {
  readonly prompts: EventOf<"user">[] = [];
  readonly steps: RecordedStep[] = [];
  readonly turnsWithCommands = new Set<number>();
  /** The turns in which each background job may have run. */
  readonly jobs = new Map<number, { first: number; last: number }>();
  undos: Undone[] = [];
  /** The planned changes of undos and redos that were killed. */
  interrupted: EventOf<"undo-start">[] = [];
  private readonly byFile = new Map<string, Entry[]>();

  constructor({ events }: Thread) {
    const turnAt = new Map<number, number>();
    let turn = 1;
    for (const event of events) {
      if (event.type === "user" && !event.steer) turn = this.prompts.push(event);
      else if (event.type === "rewind") turn = turnAt.get(event.to) ?? 1;
      else if (event.type === "changes") this.addStep(event, turnAt.get(event.within ?? 0) ?? turn);
      else if (event.type === "changes-void") this.drop(event.changes);
      else if (event.type === "changes-kept")
        for (const entry of this.find(event.changes)) Object.assign(entry, { kept: true, disowned: event.disowned });
      else if (event.type === "undo-start") this.interrupted.push(event);
      else if (event.type === "undo") this.addUndo(event);
      else if (event.type === "redo") this.addRedo(event);
      else if (event.type === "job") this.jobs.set(event.id, { first: turn, last: Infinity });
      else if (event.type === "job-end")
        this.jobs.set(event.id, { first: this.jobs.get(event.id)?.first ?? turn, last: turn });
      else if (event.type === "tool-start" && event.effects.some(({ kind }) => kind === "command" || kind === "other"))
        this.turnsWithCommands.add(turn);
      turnAt.set(event.seq, turn);
    }
  }

  /** Oldest first. */
  get entries(): Entry[] {
    return [...this.byFile.values()].flat();
  }

  /** Each file's changes that are neither undone nor disowned. */
  liveByPath(): Map<string, Entry[]> {
    return groupBy(
      this.entries.filter(({ undone, disowned }) => !undone && !disowned),
      ({ path }) => path,
    );
  }

  private find(ids: ChangeId[]): Entry[] {
    return [...new Set(ids.map(keyOf))].flatMap((key) => this.byFile.get(key) ?? []);
  }

  private drop(ids: ChangeId[]): void {
    for (const id of ids) this.byFile.delete(keyOf(id));
  }

  private add(entry: Entry): void {
    this.byFile.set(keyOf(entry), [...this.find([entry]), entry]);
  }

  private addStep(
    { seq, title, callId, startedAt, files, uncovered = [], observed, inEditor, within }: EventOf<"changes">,
    turn: number,
  ): void {
    const last = this.steps.at(-1);
    if (callId && last?.callId === callId) last.uncovered = [...last.uncovered, ...uncovered];
    else this.steps.push({ step: this.steps.length + 1, turn, seq: within ?? seq, title, callId, uncovered });
    if (observed) this.turnsWithCommands.add(turn);
    for (const file of files)
      this.add({ ...file, of: seq, turn, step: this.steps.length, startedAt, onDiskOnly: !inEditor });
  }

  private addUndo(event: EventOf<"undo">): void {
    const reversed = this.find(event.changes);
    for (const entry of reversed) entry.undone = true;
    const { seq, at, files } = event;
    const parts = partsOf(event);
    for (const part of parts) this.add({ ...part, of: seq, step: 0, startedAt: at });
    const entries = [...reversed, ...this.find(parts.map(({ path }) => ({ of: seq, path })))];
    this.undos.push({ event, files, entries });
    this.interrupted = [];
  }

  private addRedo({ of, paths, partial }: EventOf<"redo">): void {
    const undo = this.undos.find(({ event }) => event.seq === of);
    this.interrupted = [];
    if (!undo) return;
    const redone = new Set(paths);
    for (const entry of undo.entries) if (redone.has(entry.path)) entry.undone = false;
    this.drop(paths.map((path) => ({ of, path })));
    undo.files = undo.files.filter(({ path }) => !redone.has(path));
    undo.entries = undo.entries.filter(({ path }) => !redone.has(path));
    if (partial) {
      const [some, back] = [pathsOf(partial.files), new Set(this.find(partial.changes))];
      for (const entry of back) entry.undone = false;
      this.drop(partial.changes.filter((id) => id.of === of));
      undo.entries = undo.entries.filter((entry) => !back.has(entry));
      const rest = undoingOf(
        undo.entries.filter(({ path }) => some.has(path)),
        of,
      );
      undo.files = [...undo.files.filter(({ path }) => !some.has(path)), ...rest];
    }
    undo.partlyRedone = true;
    if (!undo.files.length) this.undos = this.undos.filter((each) => each !== undo);
  }
}

/** The hunks that an undo took out without reversing a whole change, each with the turn that made it, or 0. */
export function partsOf({ files, hunkOfTurn, parts = [] }: EventOf<"undo">): (FileChange & { turn: number })[] {
  return hunkOfTurn
    ? files.map((file) => ({ ...file, turn: hunkOfTurn }))
    : parts.map((part) => ({ turn: 0, ...part }));
}

/** What the undo numbered `seq` did to the files on account of these of its entries. */
export function undoingOf(entries: Entry[], seq: number): FileChange[] {
  return [...inverted(entries.filter(({ of }) => of !== seq)), ...entries.filter(({ of }) => of === seq)];
}

/** The changes that would reverse these, in the order to make them. */
export function inverted(changes: FileChange[]): FileChange[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before })).reverse();
}

export const pathsOf = (items: { path: string }[]): Set<string> => new Set(items.map(({ path }) => path));
export const idsOf = (entries: Entry[]): ChangeId[] => entries.map(({ of, path }) => ({ of, path }));

function keyOf({ of, path }: ChangeId): string {
  return `${of} ${path}`;
}

export function groupBy<Item, Key>(items: Item[], keyFor: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyFor(item))?.push(item)) groups.set(keyFor(item), [item]);
  return groups;
}
