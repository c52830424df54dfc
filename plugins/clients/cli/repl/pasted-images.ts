import { readFileSync, statSync } from "node:fs";
import { holds, SleepyError } from "#kernel/api";
import { ATTACHMENTS } from "#kernel/contracts/attachments";
import type { Attachment } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";

const MARKER = /\[Image #\d+\] ?/g;
/** The engine has the real limit. This one only keeps a huge file from being read. */
const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A marker means nothing outside the chat that made it. */
export const withoutMarkers = (text: string): string => text.replace(MARKER, "");

/** Each image has a marker in the draft, and is sent only if the marker is still there. */
export class PastedImages {
  private readonly byMarker = new Map<string, Attachment>();

  constructor(private readonly workspace: Workspace) {}

  /** Returns the marker. Throws if the engine would refuse the image. */
  addBytes(content: Buffer): Promise<string> {
    return this.add(`data:;base64,${content.toString("base64")}`);
  }

  async addFile(path: string): Promise<string> {
    // The engine reads a file of the workspace, so that a protected one is refused. It may not read any other.
    if (holds(this.workspace.root, path)) return this.add(path);
    if (statSync(path).size <= MAX_FILE_BYTES) return this.addBytes(readFileSync(path));
    throw new SleepyError({
      code: "file.too-large",
      problem: `${path} is too large to attach.`,
      next: "Make a smaller copy.",
    });
  }

  mentionedIn(text: string): Attachment[] {
    return [...this.byMarker].filter(([marker]) => text.includes(marker)).map(([, image]) => image);
  }

  private async add(value: string): Promise<string> {
    const ref = { kind: "image", value };
    await (await this.workspace.get(ATTACHMENTS)).preview(ref);
    const label = `Image #${this.byMarker.size + 1}`;
    this.byMarker.set(`[${label}]`, { label, ref });
    return `[${label}]`;
  }
}
