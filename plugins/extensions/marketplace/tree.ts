export interface Entry {
  /** From the source's root, with forward slashes. */
  path: string;
  kind: "file" | "executable" | "link" | "submodule";
  size: number;
}

/** A source's files at one commit. */
export interface Tree {
  /** What to fetch for an update. */
  source: string;
  /** Names a skill at its root. */
  name: string;
  commit?: string;
  entries: Entry[];
  /** A link's content is its target. */
  read(entry: Entry): Promise<Buffer>;
  close?(): void;
}

const KINDS: Record<string, Entry["kind"]> = { "100755": "executable", "120000": "link", "160000": "submodule" };

export const kindOfMode = (mode: string): Entry["kind"] => KINDS[mode] ?? "file";

export const MAX_FILES = 1000;
export const MAX_BYTES = 32 * 1024 * 1024;
export const MAX_ENTRIES = 200_000;
