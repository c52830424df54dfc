import { SleepyError } from "#kernel/api";
import type { Selection } from "#kernel/contracts/changes";
import type { Entry, Ledger, LedgerStep } from "./ledger.ts";

export interface Selected {
  subject: string;
  /** Those that have not been undone, oldest first. */
  entries: Entry[];
  steps: LedgerStep[];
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
    next: '"history" lists them.',
  });
}

/** The undoing of a hunk belongs to no step. It goes with the last of its turn's changes to the file. */
function withTheirHunks(live: Entry[], includes: (entry: Entry) => boolean): Entry[] {
  const isLeftBehind = (hunk: Entry): boolean =>
    live.every((other) => !other.step || other.path !== hunk.path || other.turn !== hunk.turn || includes(other)) &&
    live.some((other) => other.path === hunk.path && other.turn === hunk.turn && includes(other));
  return live.filter((entry) => includes(entry) || (!entry.step && isLeftBehind(entry)));
}

export function select(ledger: Ledger, { turn: givenTurn, step: givenStep, onward, path }: Selection): Selected {
  const live = ledger.entries.filter((entry) => !entry.undone && isUnder(entry.path, path));
  const last = live.findLast(({ disowned, step }) => !disowned && step);
  const chosen = (name: string, includes: (place: { turn: number; step: number }) => boolean): Selected => ({
    subject: `${path === undefined ? "" : `${path} in `}${name}`,
    entries: withTheirHunks(live, includes),
    steps: ledger.steps.filter(includes),
  });
  if (givenTurn === "all") return chosen("the thread", () => true);
  const later = onward ? " and later" : "";
  if (givenStep !== undefined) {
    const step = givenStep === "last" ? (last?.step ?? Infinity) : checked("step", givenStep, ledger.steps.length);
    return { ...chosen(`step ${step}${later}`, (place) => (onward ? place.step >= step : place.step === step)), step };
  }
  const turn =
    givenTurn === undefined ? (last?.turn ?? ledger.prompts.length) : checked("turn", givenTurn, ledger.prompts.length);
  return { ...chosen(`turn ${turn}${later}`, (place) => (onward ? place.turn >= turn : place.turn === turn)), turn };
}
