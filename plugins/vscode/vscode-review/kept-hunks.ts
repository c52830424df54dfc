import type { Memento } from "vscode";
import type { ReviewRequest } from "#kernel/contracts/editor";

const KEY = "v1.keptHunks";
const REMEMBERED = 2000;

type Place = Pick<ReviewRequest, "turn" | "path" | "hunk">;

const keyOf = (threadId: string, { turn, path, hunk }: Place): string => [threadId, turn, path, hunk].join(" ");

/** The log marks whole files as kept. Until every hunk of a file is kept, the editor remembers which ones are. */
export class KeptHunks {
  private readonly keys: Set<string>;

  constructor(private readonly store: Memento) {
    this.keys = new Set(store.get<string[]>(KEY));
  }

  has(threadId: string, place: Place): boolean {
    return this.keys.has(keyOf(threadId, place));
  }

  async add(threadId: string, place: Place): Promise<void> {
    await this.store.update(KEY, [...this.keys.add(keyOf(threadId, place))].slice(-REMEMBERED));
  }
}
