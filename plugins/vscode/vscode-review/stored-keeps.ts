// Format version 1 has kept hunks in VS Code's workspace state. They move to the log when their thread is shown.
import type { Memento } from "vscode";
import { codeOf } from "#kernel/api";
import type { Changes } from "#kernel/contracts/changes";
import type { Session } from "#kernel/contracts/sessions";

const KEY = "v1.keptHunks";

export function storedKeeps(state: Memento, { thread }: Session): string[] {
  return state.get<string[]>(KEY, []).filter((key) => key.startsWith(`${thread.id} `));
}

export async function moveKeepsToLog(state: Memento, session: Session, changes: Changes): Promise<void> {
  const moved = storedKeeps(state, session);
  for (const key of moved) {
    const [, turn, path, hunk] = /^\S+ (\d+) (.*) (\w+)$/s.exec(key) ?? [];
    await changes.keep(session, { turn: Number(turn), path, hunk }).catch((error: unknown) => {
      // The hunk has been undone since, or its whole file was kept.
      if (!codeOf(error)?.startsWith("usage.")) throw error;
    });
  }
  await state.update(
    KEY,
    state.get<string[]>(KEY, []).filter((key) => !moved.includes(key)),
  );
}
