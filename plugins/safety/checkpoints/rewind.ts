import { SleepyError } from "#kernel/api";
import { type FileChange, HISTORY_ACTION, type UndoRequest } from "#kernel/contracts/changes";
import type { EventOf } from "#kernel/contracts/events";
import type { Thread } from "#kernel/contracts/threads";
import { type ChangeLog, inverted, partsOf, pathsOf } from "./change-log.ts";
import { select, type Selected } from "./selection.ts";

export interface Rewind {
  selected: Selected;
  /** The event after which the conversation continues. */
  to: number;
  prompt?: string;
}

function refuse(problem: string): never {
  throw new SleepyError({
    code: "usage.no-rewind",
    problem,
    next: "Check the history for the available turns and steps.",
    actions: [HISTORY_ACTION],
  });
}

/** A rewind includes everything that came later, and by default the last turn, whether or not it changed files. */
export function planRewind(request: UndoRequest, changeLog: ChangeLog, { activeEvents }: Thread): Rewind {
  if (request.path !== undefined) refuse("The conversation cannot be rewound for a single file.");
  const placeOf = (seq: number | undefined, what: string): number => {
    const place = activeEvents.findIndex((event) => event.seq === seq);
    return place < 0 ? refuse(`That ${what} is not part of the current conversation.`) : place;
  };
  if (request.step !== undefined) {
    const place = placeOf(changeLog.steps[(select(changeLog, request).step ?? 0) - 1]?.seq, "step");
    const earlier = activeEvents.slice(0, place + 1);
    // The reply that made the call goes as a whole, with its other calls.
    const to = earlier[earlier.findLastIndex(({ type }) => type === "assistant" || type === "user") - 1]?.seq ?? 0;
    return {
      to,
      selected: select(changeLog, { step: changeLog.steps.find(({ seq }) => seq > to)?.step, onward: true }),
    };
  }
  const held = new Set(activeEvents.map(({ seq }) => seq));
  const turns = changeLog.prompts.flatMap(({ seq }, index) => (held.has(seq) ? [index + 1] : []));
  const turn =
    (request.turn === "all" ? turns[0] : (request.turn ?? turns.at(-1))) ?? refuse("There is no turn left to rewind.");
  const selected = select(changeLog, { turn, onward: true });
  const prompt = changeLog.prompts[turn - 1];
  return { selected, to: activeEvents[placeOf(prompt?.seq, "turn") - 1]?.seq ?? 0, prompt: prompt?.text };
}

/** What undos and redos after `to` did to changes that are still in the conversation. The rewind removed their reminders. */
export function forgottenUndos(to: number, { prompts }: ChangeLog, { events, activeEvents }: Thread): FileChange[] {
  const active = new Set(activeEvents.map(({ seq }) => seq));
  const known = (undo: EventOf<"undo">): FileChange[] => {
    const paths = new Set(undo.changes.flatMap(({ of, path }) => (active.has(of) ? path : [])));
    for (const { path, turn } of partsOf(undo)) if (!turn || active.has(prompts[turn - 1]?.seq ?? 0)) paths.add(path);
    return undo.files.filter(({ path }) => paths.has(path));
  };
  const undos = new Map(events.flatMap((event) => (event.type === "undo" ? [[event.seq, known(event)]] : [])));
  return events
    .filter(({ seq }) => seq > to)
    .flatMap((event) => {
      if (event.type !== "redo") return undos.get(event.seq) ?? [];
      const [undone, redone] = [undos.get(event.of) ?? [], new Set(event.paths)];
      const paths = pathsOf(undone);
      return [
        ...inverted(undone.filter(({ path }) => redone.has(path))),
        ...(event.partial?.files ?? []).filter(({ path }) => paths.has(path)),
      ];
    });
}
