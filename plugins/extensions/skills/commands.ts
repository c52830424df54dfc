// What the user does with skills: list them, attach one, and send a task with one.
import { actionsOf, formatProblem, fromParts } from "#kernel/api";
import type { Material, Suggestion } from "#kernel/contracts/attachments";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Scope } from "#kernel/contracts/kernel";
import { type Skill, SKILL_FILES, type SkillChoice, SKILLS, type Skills } from "#kernel/contracts/skills";
import { searchSkills, skillNamed } from "./find.ts";
import { allSkills, noticesOf } from "./hidden.ts";
import { instructionsOf } from "./skill-file.ts";

export async function skillsWithProblems(scope: Scope, options?: SkillChoice): ReturnType<Skills["list"]> {
  const items = await allSkills(scope, options);
  return { items, problems: [...(await scope.problems(SKILL_FILES)), ...noticesOf(items)] };
}

export async function getSkill(name: string, scope: Scope, options?: SkillChoice): Promise<Skill> {
  return skillNamed(name, await allSkills(scope, options));
}

export async function listSkills({ workspace }: CommandInput): Promise<CommandResult> {
  const skills = await workspace.get(SKILLS);
  const { items, problems } = await skills.list();
  const disabled = (await skills.list({ withDisabled: true })).items.filter(({ disabledBy }) => disabledBy);
  const rows = items.map(({ name, source, plugin, description }) => [
    name,
    plugin ? `plugin ${plugin}` : source,
    description.replace(/\s+/g, " ").slice(0, 100),
  ]);
  const lines = problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`);
  if (disabled.length) lines.unshift(`Disabled: ${disabled.map(({ name }) => name).join(", ")}`);
  return { ...fromParts({ rows }, ...lines), json: { items, problems }, actions: actionsOf(...problems) };
}

export async function promptWithSkill({
  args: [name = "", ...words],
  text,
  workspace,
}: CommandInput): Promise<CommandResult> {
  const skill = await (await workspace.get(SKILLS)).get(name);
  const task = text?.replace(/^(?:"[^"]*"|'[^']*'|\S+)\s*/, "") ?? words.join(" ");
  const filled = task ? await instructionsOf(skill, workspace, { words, typed: task }) : undefined;
  const attachments = [
    filled?.isUsed
      ? { label: `Skill: ${skill.name}`, text: filled.text }
      : { label: skill.name, ref: { kind: "skill", value: skill.name } },
  ];
  const from = { name: skill.name, args: task, plugin: skill.plugin };
  return {
    intent: { kind: "prompt", text: `Follow the attached skill "${skill.name}". ${task}`.trim(), attachments, from },
  };
}

export async function attachSkill(name: string, scope: Scope): Promise<Material[]> {
  const skill = await getSkill(name, scope);
  return [{ label: `Skill: ${skill.name}`, text: (await instructionsOf(skill, scope)).text }];
}

export async function suggestSkills(query: string, scope: Scope): Promise<Omit<Suggestion, "kind">[]> {
  // The words of a path, such as the "a" of a.ts, would match any description.
  if (/[./\\]/.test(query)) return [];
  const skills = (await allSkills(scope)).filter((skill) => skill["user-invocable"] !== false);
  return (query ? searchSkills(query, skills) : skills).map(({ name, names, description }) => {
    const value = names.find((each) => each.toLowerCase().includes(query.toLowerCase())) ?? name;
    return { value, label: value, description };
  });
}
