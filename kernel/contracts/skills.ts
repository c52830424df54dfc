import type { SkillData } from "./generated/skill.ts";
import type { PluginFolders, Source } from "./kernel.ts";
import type { Action, Problem } from "./problems.ts";
import type { Point, Token } from "./tokens.ts";

export type { SkillData };

export interface Skill extends SkillData {
  /** Every name that selects it. A plugin's skill has both `NAME` and `PLUGIN:NAME`. */
  names: string[];
  source: Source;
  /** Its SKILL.md. */
  path: string;
  /** The SKILL.md of the skill that has taken its own name. The prompt does not list a hidden skill. */
  hiddenBy?: string;
  /** The plugin that it came with. */
  plugin?: string;
  folders?: PluginFolders;
  /** The entries of `disabledSkills` that match it. Absent if it is enabled. */
  disabledBy?: string[];
}

export interface SkillChoice {
  /** Includes the skills in `disabledSkills`, which are otherwise left out. */
  withDisabled?: boolean;
}

/** The entry with a `*` that disables the skill. It matches other skills too, so only the user can change it. */
export const disablingPattern = ({ disabledBy }: Skill): string | undefined =>
  disabledBy?.find((entry) => entry.includes("*"));

export const disableAction = (name: string): Action => ({
  label: `Disable ${name}`,
  command: ["skills", "disable", name],
});

export interface Skills {
  list(options?: SkillChoice): Promise<{ items: Skill[]; problems: Problem[] }>;
  /** By one of its names or its folder's. Fails with `usage.unknown-skill`, or `usage.ambiguous-skill` if several have it. */
  get(name: string, options?: SkillChoice): Promise<Skill>;
  /** Changes `disabledSkills`. Fails with `usage.disabled-by-pattern` if an entry with a `*` disables the skill. */
  setEnabled(skill: Skill, enabled: boolean): Promise<void>;
  /** Parses the text of a SKILL.md. Throws a `DocumentError` if it cannot be read. */
  describe(text: string, folderName: string): Promise<SkillData & { body: string }>;
}

export const SKILLS: Token<Skills> = "skills";
export const SKILL_FILES: Point<SkillData> = "skills";
