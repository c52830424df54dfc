import type { SettingValues } from "./generated/settings.ts";
import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

export type { SettingValues };
export type SettingOverrides = Record<string, unknown>;
export type SettingOrigin = "default" | "user" | "workspace" | "environment" | "flag";

export interface SettingFlag {
  name: string;
  short?: string;
  /** The value's name in help, such as `ID`. */
  placeholder?: string;
  /** Makes the flag a switch that sets this value. */
  value?: unknown;
  description?: string;
}

/** A JSON Schema, plus how the setting behaves across layers. */
export interface SettingSchema {
  [keyword: string]: unknown;
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, SettingSchema>;
  /** Other names for the choices of `enum`. */
  "x-aliases"?: Record<string, string>;
  "x-env"?: string;
  "x-flags"?: SettingFlag[];
  /** `user`: never taken from a workspace. `any`: taken from an untrusted one too. Absent: needs trust. */
  "x-scope"?: "user" | "any";
  /**
   * Marks a policy setting and says which way is stricter, the only way an untrusted folder may move it:
   * the `first` of its enum, a `lower` number (0 is no limit), that boolean, or `more` or `fewer` entries.
   * Lists marked `more` add up over all layers.
   */
  "x-stricter"?: "first" | "lower" | "more" | "fewer" | boolean;
  /**
   * For a restriction that also allows something. When an untrusted folder turns it on, these settings are set too,
   * unless they are stricter already.
   */
  "x-if-untrusted"?: SettingOverrides;
  /** For a setting that may restrict, but has no stricter side: its trusted value stays while consent has lapsed. */
  "x-keep"?: boolean;
}

/** A settings file, the environment or the flags. */
export interface SettingLayer {
  origin: SettingOrigin;
  path: string;
  /** The valid values that apply. */
  values: SettingOverrides;
  /** For a workspace's file: its valid values, with those that are ignored. */
  written?: SettingOverrides;
}

export interface Settings {
  get<Key extends keyof SettingValues>(key: Key): SettingValues[Key];
  get(key: string): unknown;
  origin(key: string): SettingOrigin;
  readonly schemas: Readonly<Record<string, SettingSchema>>;
  /** While any of these is an error, runs are refused: the broken file may have held a rule. */
  readonly problems: readonly Problem[];
  /** The settings without their last layer, to find a value that a flag or a thread has replaced. */
  readonly below?: Settings;
  /** The lowest priority is first. A run's settings have none. */
  readonly layers?: readonly SettingLayer[];
}

export const SETTINGS: Token<Settings> = "settings";
