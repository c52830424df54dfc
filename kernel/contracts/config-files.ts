import type { JsonSchema, Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

/** New values for top-level keys. `null` removes a key. */
export type KeyChanges = Record<string, unknown>;

/** A YAML file that contributes one item to an extension point, as it is written. */
export interface ConfigFile {
  path: string;
  /** With unknown keys. Absent if the file cannot be parsed. */
  values?: Record<string, unknown>;
  problems: Problem[];
}

/** Checks what the schema cannot, such as a cron line. Returns a message for each key that is wrong. */
export type ValueCheck = (values: Record<string, unknown>) => Promise<Record<string, string>> | Record<string, string>;

/**
 * Edits the YAML files of a point such as `agents`, `tasks` or `hooks`, for the user. A mistake fails with
 * `usage.invalid-values`, whose `details.fields` has a message for each key. Each change reloads the workspace.
 */
export interface ConfigFiles {
  schemaOf(point: string): JsonSchema;
  /** Whether this is one of the point's YAML files in the SleepyCode home folder or the workspace. */
  isEditable(point: string, path: string): boolean;
  read(point: string, path: string): Promise<ConfigFile>;
  /** Returns the new file's path. The file is trusted, because the user wrote it. It never replaces a file. */
  create(
    point: string,
    file: { name: string; where: "user" | "workspace"; values: KeyChanges },
    check?: ValueCheck,
  ): Promise<string>;
  /** Changes only these keys, and keeps comments and all other text. A file that was trusted stays trusted. */
  change(point: string, path: string, changes: KeyChanges, check?: ValueCheck): Promise<void>;
  /** Also ends what the file restricted, if it was trusted. */
  remove(point: string, path: string): Promise<void>;
}

export const CONFIG_FILES: Token<ConfigFiles> = "config-files";
