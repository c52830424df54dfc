import type { Token } from "./tokens.ts";
import type { FileDelete, FileWrite } from "./tools.ts";

/** `config` is our own configuration or `.git`. The last three are closed to file tools. */
export type PathClass = "workspace" | "config" | "outside" | "credential" | "ignored";

export interface ResolvedPath {
  /** With links resolved, also where the file does not exist yet. */
  absolute: string;
  /** From the workspace root, with forward slashes. */
  relative: string;
  class: PathClass;
}

/** The workspace boundary, which file tools and policy share. */
export interface Paths {
  /**
   * `path` is absolute, or relative to the workspace root. With `keepLink`, a link at its end is judged itself
   * and not followed, as deleting one needs.
   */
  classify(path: string, options?: { keepLink?: boolean }): ResolvedPath;
  /** As `classify`, but a closed path is an error that tells the model why. Files under `except` are let through. */
  admit(path: string, options?: { keepLink?: boolean; except?: string }): ResolvedPath;
}

/** Reads and changes files as the user sees them: through the editor's buffers where there is an editor. */
export interface Files {
  /** Undefined when there is no such file. */
  read(absolute: string): Promise<Buffer | undefined>;
  /** Atomic. Fails with `file.changed` unless the file still holds `before`. */
  apply(change: FileWrite | FileDelete): Promise<void>;
}

/** Supplied by a front end that has open documents. */
export interface EditorBuffers {
  /** What saving would write, if the document has unsaved changes. */
  unsaved(absolute: string): Promise<Buffer | undefined>;
  /** Applies the change as an undoable edit and saves that document alone. False leaves it to be made on disk. */
  apply(change: FileWrite | FileDelete): Promise<boolean>;
}

export const OPEN_CLASSES: readonly PathClass[] = ["workspace", "config"];
export const PATHS: Token<Paths> = "paths";
export const FILES: Token<Files> = "files";
export const EDITOR_BUFFERS: Token<EditorBuffers> = "editor-buffers";
