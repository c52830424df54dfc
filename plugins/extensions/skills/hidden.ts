// Skills whose name a skill with a higher priority has taken. Each gets a second name, and a notice.
import { readFileSync } from "node:fs";
import { ifPresent } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { type Skill, SKILL_FILES, type SkillChoice, disableAction } from "#kernel/contracts/skills";
import { entriesDisabling, prefixOf, skillOf } from "./available.ts";

const textOf = ({ path }: Skill): string | undefined =>
  ifPresent(() => readFileSync(path, "utf8"))
    ?.replaceAll("\r\n", "\n")
    .trim();

/** The skills, followed by the hidden ones. A copy of another skill is left out, since nothing is lost. */
export async function allSkills(scope: Scope, { withDisabled }: SkillChoice = {}): Promise<Skill[]> {
  const skills = (await scope.contributions(SKILL_FILES)).map(skillOf);
  const byName = new Map(skills.map((skill) => [skill.name, skill]));
  const texts = new Set<string | undefined>();
  for (const skill of (await scope.replaced(SKILL_FILES)).map(skillOf).reverse()) {
    const visible = byName.get(skill.name) ?? byName.get(`${skill.plugin}:${skill.name}`);
    if (!visible) continue;
    const keyOf = (each: Skill): string => `${skill.name}\n${textOf(each)}`;
    if (texts.add(keyOf(visible)).has(keyOf(skill))) continue;
    texts.add(keyOf(skill));
    const prefix = prefixOf(skill);
    let name = `${prefix}:${skill.name}`;
    for (let count = 2; byName.has(name); count++) name = `${prefix}-${count}:${skill.name}`;
    const isUserOnly = visible["disable-model-invocation"] && { "disable-model-invocation": true };
    byName.set(name, { ...skill, ...isUserOnly, name, names: [name, skill.name], hiddenBy: visible.path });
  }
  const disabled = scope.settings.get("disabledSkills");
  return [...byName.values()].flatMap((skill) => {
    const disabledBy = entriesDisabling(skill, disabled);
    return !disabledBy.length ? skill : withDisabled ? { ...skill, disabledBy } : [];
  });
}

export function noticesOf(skills: Skill[]): Problem[] {
  return skills.flatMap(({ name, names: [, taken], path, hiddenBy, disabledBy }): Problem | [] => {
    if (!hiddenBy || disabledBy) return [];
    const message = `The name "${taken}" selects a different skill, ${hiddenBy}. Use this one as "${name}", rename it, or disable it.`;
    return { path, message, severity: "warning", actions: [disableAction(name)] };
  });
}
