import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { saveFile } from "#kernel/api";
import type { Draft } from "#kernel/contracts/chat";
import type { Thread } from "#kernel/contracts/threads";

const SAVE_MS = 300;

export interface DraftOwner {
  thread: Pick<Thread, "id" | "events">;
  /** The key of the sidebar or the tab that shows it. */
  place: string;
}

function isEmpty({ text, attachments, omit, anchor, replaces, selectionOff, earlier }: Draft): boolean {
  return (
    !text && !attachments?.length && !omit?.length && (anchor ?? replaces ?? selectionOff ?? earlier) === undefined
  );
}

/** One file for each thread's draft, since a pasted image is too large for the editor's own state. */
export class Drafts {
  private readonly unsaved = new Map<string, Draft>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly report: (error: unknown) => void,
  ) {}

  of(owner: DraftOwner): Draft {
    const path = this.pathOf(owner);
    try {
      return (
        this.unsaved.get(path) ?? { text: "", ...(JSON.parse(readFileSync(path, "utf8")) as { draft?: Draft }).draft }
      );
    } catch {
      return { text: "" };
    }
  }

  change(owner: DraftOwner, change: Partial<Draft>): void {
    this.unsaved.set(this.pathOf(owner), { ...this.of(owner), ...change });
    this.timer ??= setTimeout(() => void this.save().catch(this.report), SAVE_MS);
  }

  /** Once a thread has its first message, what has been typed since moves to the thread's own file. */
  adopt(owner: DraftOwner): void {
    const unstarted = { ...owner, thread: { id: owner.thread.id, events: [] } };
    const { earlier, ...typed } = this.of(unstarted);
    this.change(owner, typed);
    this.forget(unstarted);
    if (earlier) this.change(unstarted, { earlier });
  }

  /** A new chat starts empty. No thread leads back to the last one's unsent message, so that is offered. */
  startAnew(owner: DraftOwner): void {
    const { text, attachments = [], fixedText, earlier } = this.of(owner);
    const unsent = {
      text: [text.trim(), earlier?.text].filter(Boolean).join("\n\n"),
      attachments: [...attachments, ...(earlier?.attachments ?? [])],
      fixedText: fixedText ?? earlier?.fixedText,
    };
    this.forget(owner);
    if (!isEmpty(unsent)) this.change(owner, { earlier: unsent });
  }

  forget(owner: DraftOwner): void {
    this.unsaved.delete(this.pathOf(owner));
    rmSync(this.pathOf(owner), { force: true });
  }

  async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const [path, draft] of this.unsaved) {
      if (isEmpty(draft)) rmSync(path, { force: true });
      else await saveFile(path, JSON.stringify({ version: 1, draft }), 0o600);
      if (this.unsaved.get(path) === draft) this.unsaved.delete(path);
    }
  }

  /** A thread has no log until its first message, so its id is lost when the window closes. Its place is not. */
  private pathOf({ thread, place }: DraftOwner): string {
    return join(this.folder, `${thread.events.length ? thread.id : basename(place)}.json`);
  }
}
