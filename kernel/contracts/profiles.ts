import type { Ordered } from "./generated/ordered.ts";
import type { Shell } from "./shell.ts";
import type { Point, Token } from "./tokens.ts";

export const PROFILE_ACTIONS = ["run", "test", "build", "lint", "typecheck"] as const;
export type ProfileAction = (typeof PROFILE_ACTIONS)[number];

/** What a project's manifests say. A command that is absent was not detected. */
export interface Detected extends Partial<Record<ProfileAction, string>> {
  packageManager?: string;
  /** Run before each command, as to enter a virtualenv. */
  activate?: string;
}

/** The setting `executionProfiles`, by `name`, overrides what was detected; so does the command `profiles set`. */
export interface Profile extends Detected {
  /** The language, and the folder unless it is the root: `node`, `python:services/api`. */
  name: string;
  language: string;
  /** From the workspace root, with forward slashes; `.` for the root. */
  root: string;
  /** The manifest's absolute path. */
  path: string;
  /** Why the manifest could not be read. */
  problem?: string;
}

export interface ProjectFolder {
  absolute: string;
  /** The shell that the commands are for. */
  shell: Pick<Shell, "kind" | "quote">;
  has(name: string): boolean;
  /** Empty when there is no such file. */
  read(name: string): string;
  /** The folder above, up to the workspace root. */
  parent?: ProjectFolder;
}

export type ProfileDetector = (folder: ProjectFolder) => Detected | Promise<Detected>;

/** Manifests are read at each call, so a change to one applies at once. */
export interface Profiles {
  /** One of a profile's commands as it is run: after its activation. */
  commandLine(profile: Profile, command: string): string;
  /** The program that one of a profile's commands needs, if it is certainly not installed. */
  missingTool?(profile: Profile, command: string): string | undefined;
  /** With `folders`, from the workspace root, it looks only in those, and so is quick. */
  list(folders?: string[]): Promise<Profile[]>;
  /** The nearest project to a file or folder; for a source file, one of its language. */
  of(absolute: string): Promise<Profile | undefined>;
}

export const PROFILES: Token<Profiles> = "profiles";
export const PROFILE_DETECTORS: Point<Ordered & { manifests: string[]; extensions: string[] }, ProfileDetector> =
  "profileDetectors";
