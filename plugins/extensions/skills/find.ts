import { basename, dirname } from "node:path";
import { didYouMean, fold, SleepyError } from "#kernel/api";
import type { Skill } from "#kernel/contracts/skills";

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export function findSkill(name: string, skills: Skill[]): Skill | undefined {
  return (
    skills.find((skill) => skill.name === name) ??
    skills.find((skill) => fold(skill.name) === fold(name)) ??
    skills.find(({ path }) => fold(basename(dirname(path))) === fold(name))
  );
}

export function skillNamed(name: string, skills: Skill[]): Skill {
  const skill = findSkill(name, skills);
  if (skill) return skill;
  throw new SleepyError({
    code: "usage.unknown-skill",
    problem: `There is no skill "${name}".${didYouMean(
      name,
      skills.map((each) => each.name),
    )}`,
    actions: [{ label: "List the skills", command: ["skills", "list"] }],
  });
}

/** Best first. A rare word counts for more, and a word of the name for more than one of the description. */
export function searchSkills(query: string, skills: Skill[]): Skill[] {
  const scored = skills.map((skill) => ({
    skill,
    score: 0,
    name: skill.name.toLowerCase(),
    text: `${skill.name} ${skill.description}`.toLowerCase(),
  }));
  for (const word of wordsOf(query)) {
    const stem = word.replace(/(?<=.{3})(?:ing|ed|es|s)$/, "");
    const hits = scored.filter(({ text }) => text.includes(stem));
    for (const hit of hits) hit.score += Math.log(1 + skills.length / hits.length) * (hit.name.includes(stem) ? 2 : 1);
  }
  return scored
    .filter(({ score }) => score)
    .sort((a, b) => b.score - a.score)
    .map(({ skill }) => skill);
}
