import type { CommandOutput, PlacedOutput } from "#kernel/contracts/chat";
import type { Thread } from "#kernel/contracts/threads";

const KEPT = 100;

/** The latest results of commands, to draw again with their threads. Never stored: a typed command may contain a key. */
export class CommandOutputs {
  private kept: { threadId: string; output: PlacedOutput }[] = [];

  add({ id, activeEvents }: Thread, output: CommandOutput): void {
    const after = activeEvents.at(-1)?.seq ?? 0;
    this.kept = [...this.kept, { threadId: id, output: { ...output, after } }].slice(-KEPT);
  }

  /** Without those that a rewind has left behind. */
  of({ id, activeEvents }: Thread): PlacedOutput[] {
    return this.kept
      .flatMap(({ threadId, output }) => (threadId === id ? output : []))
      .filter(({ after }) => !after || activeEvents.some(({ seq }) => seq === after));
  }
}
