import type { HistoryTurn } from "#kernel/contracts/changes";
import type { Thread } from "#kernel/contracts/threads";
import { ChangeLog, groupBy } from "./change-log.ts";
import { findMoves, sidesByPath } from "./find-moves.ts";
import type { Store } from "./store.ts";

export function historyOf(store: Store, thread: Thread): HistoryTurn[] {
  const { prompts, steps, entries } = new ChangeLog(thread);
  const active = new Set(thread.activeEvents.map(({ seq }) => seq));
  const [stepsOf, entriesOf] = [groupBy(steps, ({ turn }) => turn), groupBy(entries, ({ step }) => step)];
  return prompts.map(({ seq, at, text }, index) => ({
    turn: index + 1,
    seq,
    at,
    prompt: text,
    rewound: !active.has(seq),
    steps: (stepsOf.get(index + 1) ?? [])
      .map(({ step, title, callId, uncovered }) => {
        const sides = sidesByPath(findMoves(store, entriesOf.get(step) ?? []));
        const files = [...groupBy(entriesOf.get(step) ?? [], ({ path }) => path)].map(([path, own]) => ({
          path,
          undone: own.every(({ undone }) => undone),
          kept: own.every(({ kept }) => kept),
          ...sides.get(path),
        }));
        return { step, title, callId, files, uncovered };
      })
      .filter(({ files, uncovered }) => files.length || uncovered.length),
  }));
}
