import type { Memento } from "vscode";
import type { Thread } from "#kernel/contracts/threads";
import type { Draft } from "./protocol.ts";

const LAST_THREAD = "v1.thread";

/** A thread has no log until its first message, so its id does not outlast the window. */
function draftKey(thread: Thread): string {
  return `v1.draft.${thread.events.length ? thread.id : "new"}`;
}

/** What the chat remembers across window reloads. */
export class ChatMemory {
  constructor(private readonly store: Memento) {}

  get lastThread(): string | undefined {
    return this.store.get(LAST_THREAD);
  }

  async rememberThread(thread: Thread): Promise<void> {
    await this.store.update(LAST_THREAD, thread.events.length ? thread.id : undefined);
  }

  draft(thread: Thread): Draft {
    return this.store.get(draftKey(thread), { text: "" });
  }

  async saveDraft(thread: Thread, draft: Draft): Promise<void> {
    const empty = !draft.text && !draft.attachments?.length && draft.row === undefined;
    await this.store.update(draftKey(thread), empty ? undefined : draft);
  }
}
