import { SleepyError } from "#kernel/api";
import { HISTORY_ACTION, type Selection } from "#kernel/contracts/changes";
import type { Entry, ChangeLog, RecordedStep } from "./change-log.ts";
import { findMoves, type Move } from "./find-moves.ts";
import type { Store } from "./store.ts";

export interface Selected {
  subject: string;
  /** The changes that have not been undone, oldest first. */
  entries: Entry[];
  steps: RecordedStep[];
  turn?: number;
  step?: number;
}

export function isUnder(path: string, wanted: string | undefined): boolean {
  return wanted === undefined || wanted === "." || path === wanted || path.startsWith(`${wanted}/`);
}

function checked(kind: "turn" | "step", number: number, count: number): number {
  if (Number.isInteger(number) && number >= 1 && number <= count) return number;
  throw new SleepyError({
    code: `usage.no-${kind}`,
    problem: `This thread has no ${kind} ${number}.`,
    next: `Check the history for the ${kind} numbers.`,
    actions: [HISTORY_ACTION],
  });
}

/** The undoing of a hunk belongs to no step. It goes with the last of the changes that made the hunk. */
function withTheirHunks(live: Entry[], includes: (entry: Entry) => boolean): Entry[] {
  const isLeftBehind = (hunk: Entry): boolean => {
    const makers = live.filter(
      ({ path, turn, of }) => path === hunk.path && (hunk.turn ? turn === hunk.turn : of < hunk.of),
    );
    return makers.every((other) => !other.step || includes(other)) && makers.some(includes);
  };
  return live.filter((entry) => includes(entry) || (!entry.step && isLeftBehind(entry)));
}

export function select(changeLog: ChangeLog, { turn: givenTurn, step: givenStep, onward, path }: Selection): Selected {
  const live = changeLog.entries.filter((entry) => !entry.undone && isUnder(entry.path, path));
  const last = live.findLast(({ disowned, step }) => !disowned && step);
  const chosen = (name: string, includes: (place: { turn: number; step: number }) => boolean): Selected => ({
    subject: `${path === undefined ? "" : `${path} in `}${name}`,
    entries: withTheirHunks(live, includes),
    steps: changeLog.steps.filter(includes),
  });
  if (givenTurn === "all") return chosen("the thread", () => true);
  const later = onward ? " and later" : "";
  if (givenStep !== undefined) {
    const step = givenStep === "last" ? (last?.step ?? Infinity) : checked("step", givenStep, changeLog.steps.length);
    return { ...chosen(`step ${step}${later}`, (place) => (onward ? place.step >= step : place.step === step)), step };
  }
  const turn =
    givenTurn === undefined
      ? (last?.turn ?? changeLog.prompts.length)
      : checked("turn", givenTurn, changeLog.prompts.length);
  return { ...chosen(`turn ${turn}${later}`, (place) => (onward ? place.turn >= turn : place.turn === turn)), turn };
}

export function movesAmong(store: Store, entries: Entry[]): Move[] {
  return findMoves(
    store,
    entries.filter(({ disowned }) => !disowned),
  );
}

/** As `select`, but a path that is one side of a move selects the whole move. */
export function selectWithMoves(store: Store, changeLog: ChangeLog, selection: Selection): Selected {
  const selected = select(changeLog, selection);
  const { path, onward } = selection;
  if (path === undefined || selected.entries.every(({ before, after }) => before && after)) return selected;
  const { entries } = select(changeLog, { turn: selected.turn ?? selection.turn, step: selected.step, onward });
  const sides = new Set(
    movesAmong(store, entries)
      .map(({ from, via, to }) => [from, ...via, to])
      .filter((paths) => paths.some((each) => isUnder(each, path)))
      .flat(),
  );
  return { ...selected, entries: entries.filter((entry) => isUnder(entry.path, path) || sides.has(entry.path)) };
}
