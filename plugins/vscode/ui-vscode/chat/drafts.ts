import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { saveFile } from "#kernel/api";
import type { Thread } from "#kernel/contracts/threads";
import type { Draft } from "../protocol.ts";

const SAVE_MS = 300;

type Owner = Pick<Thread, "id" | "events">;

/** One file for each thread's draft, since a pasted image is too large for the editor's own state. */
export class Drafts {
  private readonly unsaved = new Map<string, Draft>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly report: (error: unknown) => void,
  ) {}

  of(thread: Owner): Draft {
    const path = this.pathOf(thread);
    try {
      return (
        this.unsaved.get(path) ?? { text: "", ...(JSON.parse(readFileSync(path, "utf8")) as { draft?: Draft }).draft }
      );
    } catch {
      return { text: "" };
    }
  }

  change(thread: Owner, change: Partial<Draft>): void {
    this.unsaved.set(this.pathOf(thread), { ...this.of(thread), ...change });
    this.timer ??= setTimeout(() => void this.save().catch(this.report), SAVE_MS);
  }

  /** Once a thread has its first message, what has been typed since moves to the thread's own file. */
  adopt(thread: Owner): void {
    const unstarted = { id: thread.id, events: [] };
    this.change(thread, this.of(unstarted));
    this.forget(unstarted);
  }

  forget(thread: Owner): void {
    this.unsaved.delete(this.pathOf(thread));
    rmSync(this.pathOf(thread), { force: true });
  }

  async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const [path, draft] of this.unsaved) {
      const isEmpty = !draft.text && !draft.attachments?.length && !draft.omit?.length && draft.anchor === undefined;
      if (isEmpty) rmSync(path, { force: true });
      else await saveFile(path, JSON.stringify({ version: 1, draft }), 0o600);
      if (this.unsaved.get(path) === draft) this.unsaved.delete(path);
    }
  }

  /** A thread has no log until its first message, so its id is lost when the window closes. */
  private pathOf({ id, events }: Owner): string {
    return join(this.folder, `${events.length ? id : "new"}.json`);
  }
}
