import type { Skill } from "./skills.ts";
import type { Token } from "./tokens.ts";

export interface Listing {
  name: string;
  description: string;
  author: string;
  /** Its GitHub link, for `preview`. */
  source: string;
  /** Of the whole repository. */
  stars: number;
  /** In epoch milliseconds. */
  updatedAt?: number;
}

export interface SearchRequest {
  /** Without one, the most popular or recent of all. */
  query?: string;
  sort?: "popular" | "recent";
  /** From 1. */
  page?: number;
}

/** Where an installed skill came from. */
export interface Origin {
  /** What to fetch for an update. */
  source: string;
  /** The skill's folder within the source. */
  folder: string;
  commit?: string;
  /** Of its files' names, executable bits and contents. */
  hash: string;
}

/** A skill fetched into memory and checked. Installing it writes exactly this. */
export interface SkillPackage extends Origin {
  name: string;
  description: string;
  instructions: string;
  files: { path: string; content: Buffer; executable: boolean }[];
  /** What was left out, in sentences. */
  notes: string[];
}

export interface PreviewOptions {
  /** Picks one of several by name or folder. */
  skill?: string;
  /** Asked when the source has several and none was chosen. Without it, that fails with `usage.several-skills`. */
  choose?(folders: string[]): Promise<string[]>;
  signal?: AbortSignal;
}

export interface SkillUpdate {
  fresh: SkillPackage;
  /** From the installed files. Empty when the source has not changed. */
  diff: string;
  /** The user has changed the installed files. */
  edited: boolean;
  /** Of the installed files that `diff` is from. If they have changed since, the update fails with `marketplace.changed`. */
  installedHash?: string;
}

/** Nothing here asks for approval, and nothing of a skill ever runs. */
export interface Marketplace {
  search(request: SearchRequest, signal?: AbortSignal): Promise<{ items: Listing[]; page: number; hasNext: boolean }>;
  /** `source` is `owner/repo`, a GitHub or SkillsMP link, a git URL or a folder. */
  preview(source: string, options?: PreviewOptions): Promise<SkillPackage[]>;
  /** Into the SleepyCode home folder or the workspace. Returns its SKILL.md. It replaces only an earlier install from the same source. */
  install(skill: SkillPackage, where?: "user" | "workspace"): Promise<string>;
  /** Fails as `install` would if the skill's place is taken. Call it before you ask the user. */
  checkInstall?(skill: Origin & { name: string }, where?: "user" | "workspace"): Promise<void>;
  /** Whether the skill is in one of SleepyCode's own folders. Only such a skill can be updated or removed. */
  manages?(skill: Skill): boolean;
  /** Undefined for a skill that was not installed from a source. */
  originOf(skillPath: string): Origin | undefined;
  /** The folder of a skill that can be updated or removed. For any other skill, it fails with `usage.not-ours`. */
  placeOf(name: string): Promise<string>;
  checkUpdate(name: string, signal?: AbortSignal): Promise<SkillUpdate>;
  applyUpdate(name: string, update: SkillUpdate): Promise<void>;
  remove(name: string): Promise<void>;
}

export const MARKETPLACE: Token<Marketplace> = "marketplace";
