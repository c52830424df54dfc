import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { ReadTextFileResponse } from "@agentclientprotocol/sdk";
import { contentHash, holds, ifPresent, messageOf, SleepyError } from "#kernel/api";
import type { EditorBuffers } from "#kernel/contracts/files";
import type { FileDelete, FileWrite } from "#kernel/contracts/tools";
import type { Peer } from "./peer.ts";

const BOM = "\uFEFF";
const MAX_BUFFER_BYTES = 4 * 1024 * 1024;

const isText = (bytes: Buffer): boolean => bytes.length <= MAX_BUFFER_BYTES && isUtf8(bytes) && !bytes.includes(0);
/** Editors keep neither the byte order mark nor the line endings in a buffer. */
const bare = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
const hashOf = (text: string): string => contentHash(bare(text));

/** The workspace's text files as the client's editor has them. */
export class ClientBuffers implements EditorBuffers {
  /** What each buffer held when it was last known to be saved. */
  private readonly saved = new Map<string, string>();

  /** `root` has its links resolved, and `cwd` is the client's name for it. */
  constructor(
    private readonly root: string,
    private readonly cwd: string,
    private readonly findPeer: () => Peer | undefined,
  ) {}

  async unsaved(absolute: string): Promise<Buffer | undefined> {
    const peer = this.findPeer();
    if (!peer || !holds(this.root, absolute)) return undefined;
    const stats = ifPresent(() => statSync(absolute));
    if (stats && (!stats.isFile() || stats.size > MAX_BUFFER_BYTES)) return undefined;
    const bytes = stats ? readFileSync(absolute) : Buffer.alloc(0);
    if (!isText(bytes)) return undefined;
    // A client also answers with an error when it has no such buffer.
    const reply = await peer.client
      .request<ReadTextFileResponse>("fs/read_text_file", this.addressOf(absolute, peer))
      .catch(() => undefined);
    if (!reply) return undefined;
    const [disk, hash] = [bytes.toString(), hashOf(reply.content)];
    if (hash === hashOf(disk)) this.saved.set(absolute, hash);
    // Unchanged since it was saved: if the disk differs, a command changed it and the editor has yet to reload.
    if (hash === this.saved.get(absolute)) return undefined;
    const text = bare(reply.content);
    const usesCrlf = /^[^\n]*\r\n/.test(disk || reply.content);
    return Buffer.from((disk.startsWith(BOM) ? BOM : "") + (usesCrlf ? text.replaceAll("\n", "\r\n") : text));
  }

  async apply(change: FileWrite | FileDelete): Promise<boolean> {
    const { path, before } = change;
    const peer = this.findPeer();
    if (before && isText(before)) this.saved.set(path, hashOf(before.toString()));
    if (change.kind !== "file.write" || !peer?.can.fs?.writeTextFile || !holds(this.root, path)) return false;
    if (!isText(change.after) || (before && !isText(before))) return false;
    const content = change.after.toString().replace(/^\uFEFF/, "");
    mkdirSync(dirname(path), { recursive: true });
    try {
      await peer.client.request("fs/write_text_file", { ...this.addressOf(path, peer), content });
    } catch (cause) {
      throw new SleepyError({
        code: "file.refused",
        problem: `The editor did not write ${path}: ${messageOf(cause)}`,
        cause,
      });
    }
    this.saved.set(path, hashOf(content));
    // A client may leave the buffer unsaved, or save other bytes. Commands and undo need the approved bytes.
    return ifPresent(() => readFileSync(path))?.equals(change.after) ?? false;
  }

  private addressOf(absolute: string, { sessionId }: Peer): { sessionId: string; path: string } {
    return { sessionId, path: join(this.cwd, relative(this.root, absolute)) };
  }
}
