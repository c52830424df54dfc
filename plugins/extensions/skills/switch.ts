// Enables and disables skills, through the disabledSkills setting.
import { join } from "node:path";
import { ifPresent, isRecord, parseJsonc, readText, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST, type Scope, WORKSPACE } from "#kernel/contracts/kernel";
import { disablingPattern, type Skill, SKILLS } from "#kernel/contracts/skills";

/** The lists of all layers add up, so only a file says what its own layer has. */
async function listIn(folder: string): Promise<unknown[]> {
  const { value } = await parseJsonc(ifPresent(() => readText(join(folder, "settings.json"))) ?? "");
  return isRecord(value) && Array.isArray(value.disabledSkills) ? (value.disabledSkills as unknown[]) : [];
}

export async function setEnabled(skill: Skill, enabled: boolean, scope: Scope): Promise<void> {
  const [{ home }, workspace] = [await scope.get(HOST), await scope.get(WORKSPACE)];
  const { name, names, folders, disabledBy = [] } = skill;
  if (!enabled) {
    // The plain name of a plugin's skill may also be another skill's.
    const entry = (folders && !skill.hiddenBy && names.at(-1)) || name;
    return workspace.saveSetting("disabledSkills", [...new Set([...(await listIn(home)), entry])], "user");
  }
  const pattern = disablingPattern(skill);
  if (pattern)
    throw new SleepyError({
      code: "usage.disabled-by-pattern",
      problem: `"${name}" is disabled by the pattern "${pattern}".`,
      next: 'Change that entry of the "disabledSkills" setting.',
    });
  const layers = { user: home, workspace: join(workspace.configRoot, ".sleepycode") };
  for (const layer of ["user", "workspace"] as const) {
    const list = await listIn(layers[layer]);
    const kept = list.filter((entry) => !disabledBy.some((each) => each === entry));
    if (kept.length < list.length) await workspace.saveSetting("disabledSkills", kept.length ? kept : undefined, layer);
  }
}

export async function switchSkill({ args, workspace }: CommandInput, enabled: boolean): Promise<CommandResult> {
  const skills = await workspace.get(SKILLS);
  const skill = await skills.get(args[0] ?? "", { withDisabled: true });
  const { name } = skill;
  await skills.setEnabled(skill, enabled);
  if (enabled && (await skills.get(name, { withDisabled: true })).disabledBy)
    return {
      text: `${name} is still disabled by a "disabledSkills" setting outside SleepyCode's settings files.`,
      json: { name, enabled: false },
      exitCode: 1,
    };
  return { text: `${name} is ${enabled ? "enabled" : "disabled"}.`, json: { name, enabled } };
}
