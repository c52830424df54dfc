import { dirname, join, sep } from "node:path";
import { matchesWildcard } from "#kernel/api";
import type { Contribution } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { type Skill, type SkillData } from "#kernel/contracts/skills";

const isAmong = (names: string[], patterns: string[]): boolean =>
  patterns.some((pattern) => names.some((name) => matchesWildcard(name, pattern)));

type Listed = Omit<Contribution<SkillData>, "load">;

function namesOf({ name, data, plugin, folders }: Listed): string[] {
  return folders ? [...new Set([name, data.name, `${plugin}:${data.name}`])] : [name];
}

export function skillOf(listed: Listed): Skill {
  const { name, data, source, path, plugin, folders } = listed;
  if (!folders) return { ...data, names: [name], source, path };
  const { file = "SKILL.md", ...rest } = data;
  return { ...rest, name, names: namesOf(listed), source, path: join(folders.root, file), plugin, folders };
}

/** For a hidden skill's second name. It depends only on where the skill is, so other skills can come and go. */
export function prefixOf({ name, plugin, source, path }: Skill): string {
  if (plugin || source === "built-in") return plugin ?? source;
  const steps = dirname(path).split(sep);
  const at = steps.lastIndexOf("skills", -2);
  const folders = [steps[at - 1] ?? source, ...steps.slice(at + 1, steps.at(-1) === name ? -1 : undefined)];
  const words = folders.map((folder) => folder.replace(/^\./, "").replace(/[^\w.-]+/g, "-"));
  return [...(source === "workspace" ? ["project"] : []), ...words].join("-");
}

/** A skill that was disabled by its second name stays disabled when it is no longer hidden. */
export const entriesDisabling = (skill: Skill, disabled: string[]): string[] =>
  disabled.filter((entry) => isAmong(skill.names, [entry]) || entry === `${prefixOf(skill)}:${skill.name}`);

/** Tells whether the model may load a skill in this run. A launch asks about every skill, so `skill` is lazy. */
export function isOpenTo({ agent, scope }: Run): (data: SkillData, skill: () => Skill) => boolean {
  if (agent.tools && !isAmong(["use_skill"], agent.tools)) return () => false;
  const disabled = scope.settings.get("disabledSkills");
  return (data, skill) =>
    !data["disable-model-invocation"] &&
    !(disabled.length && entriesDisabling(skill(), disabled).length) &&
    (!agent.skills || isAmong(skill().names, agent.skills));
}
