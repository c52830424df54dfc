import { SleepyError } from "#kernel/api";
import type { UndoRequest } from "#kernel/contracts/changes";
import type { Thread } from "#kernel/contracts/threads";
import type { Ledger } from "./ledger.ts";
import { select, type Selected } from "./selection.ts";

export interface Rewind {
  selected: Selected;
  /** The event after which the conversation goes on. */
  to: number;
  prompt?: string;
}

function refuse(problem: string): never {
  throw new SleepyError({ code: "usage.no-rewind", problem, next: '"history" lists the turns and steps.' });
}

/** A rewind takes all that came later, and by default the last turn, whether or not it changed files. */
export function planRewind(request: UndoRequest, ledger: Ledger, { activeEvents }: Thread): Rewind {
  if (request.path !== undefined) refuse("The conversation cannot be rewound for one file.");
  const placeOf = (seq: number | undefined, what: string): number => {
    const place = activeEvents.findIndex((event) => event.seq === seq);
    return place < 0 ? refuse(`The conversation does not hold that ${what}.`) : place;
  };
  if (request.step !== undefined) {
    const place = placeOf(ledger.steps[(select(ledger, request).step ?? 0) - 1]?.seq, "step");
    const earlier = activeEvents.slice(0, place + 1);
    // The reply that made the call goes as a whole, with its other calls.
    const to = earlier[earlier.findLastIndex(({ type }) => type === "assistant" || type === "user") - 1]?.seq ?? 0;
    return { to, selected: select(ledger, { step: ledger.steps.find(({ seq }) => seq > to)?.step, onward: true }) };
  }
  const held = new Set(activeEvents.map(({ seq }) => seq));
  const turns = ledger.prompts.flatMap(({ seq }, index) => (held.has(seq) ? [index + 1] : []));
  const turn =
    (request.turn === "all" ? turns[0] : (request.turn ?? turns.at(-1))) ?? refuse("There is no turn left to rewind.");
  const selected = select(ledger, { turn, onward: true });
  const prompt = ledger.prompts[turn - 1];
  return { selected, to: activeEvents[placeOf(prompt?.seq, "turn") - 1]?.seq ?? 0, prompt: prompt?.text };
}
