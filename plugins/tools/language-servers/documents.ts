// The files whose text a server takes from us, and no longer from the disk.
import { readFileSync, statSync } from "node:fs";
import { ifPresent } from "#kernel/api";
import { uriOf } from "./addresses.ts";
import type { Connection } from "./connection.ts";
import { idOf, type Language } from "./known-servers.ts";

/** TypeScript's own limit. A larger source file is generated. */
export const MAX_BYTES = 4 * 1024 * 1024;

/** Without a byte order mark. */
export const decoded = (bytes: Buffer): string => new TextDecoder().decode(bytes);

/** Undefined unless it is a file, and small enough. */
export function textOnDisk(path: string): string | undefined {
  const stats = ifPresent(() => statSync(path));
  return stats?.isFile() && stats.size <= MAX_BYTES ? ifPresent(() => decoded(readFileSync(path))) : undefined;
}

export class Documents {
  private readonly open = new Map<string, { text: string; version: number }>();
  private lastVersion = 0;

  constructor(
    private readonly connection: Connection,
    private readonly language: Language,
  ) {}

  get paths(): string[] {
    return [...this.open.keys()];
  }

  get(path: string): { text: string; version: number } | undefined {
    return this.open.get(path);
  }

  /** Without text, the document is closed. */
  set(path: string, text: string | undefined): void {
    const [known, uri] = [this.open.get(path), uriOf(path)];
    if (known?.text === text) return;
    if (text === undefined) {
      this.open.delete(path);
      return this.connection.notify("textDocument/didClose", { textDocument: { uri } });
    }
    const version = ++this.lastVersion;
    this.open.set(path, { text, version });
    if (known)
      this.connection.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    else
      this.connection.notify("textDocument/didOpen", {
        textDocument: { uri, version, text, languageId: idOf(this.language, path) },
      });
  }

  /** Gives the server these files as they are on disk. */
  load(paths: string[]): void {
    for (const path of paths) this.set(path, textOnDisk(path));
  }
}
