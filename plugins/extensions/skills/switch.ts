// Enables and disables skills, through the disabledSkills setting.
import { SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { type Scope, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { requireReadableFile } from "#kernel/contracts/readable-settings";
import { layerOf, type SavedIn, savedValue } from "#kernel/contracts/setting-sources";
import { disablingPattern, type Skill, SKILLS } from "#kernel/contracts/skills";

/** The lists of all layers add up, so a change starts from the list of one file. */
function listIn(where: SavedIn, { settings }: Workspace): unknown[] {
  const list = savedValue("disabledSkills", where, settings);
  return Array.isArray(list) ? list : [];
}

export async function setEnabled(skill: Skill, enabled: boolean, scope: Scope): Promise<void> {
  const workspace = await scope.get(WORKSPACE);
  await workspace.reload();
  const { name, names, folders, disabledBy = [] } = skill;
  if (!enabled) {
    requireReadableFile("user", workspace.settings);
    // The plain name of a plugin's skill may also be another skill's.
    const entry = (folders && !skill.hiddenBy && names.at(-1)) || name;
    return workspace.saveSetting("disabledSkills", [...new Set([...listIn("user", workspace), entry])], "user");
  }
  const pattern = disablingPattern(skill);
  if (pattern)
    throw new SleepyError({
      code: "usage.disabled-by-pattern",
      problem: `"${name}" is disabled by the pattern "${pattern}".`,
      next: 'Change that entry of the "disabledSkills" setting.',
    });
  for (const layer of ["user", "workspace"] as const) {
    const list = listIn(layer, workspace);
    const kept = list.filter((entry) => !disabledBy.some((each) => each === entry));
    if (kept.length < list.length) await workspace.saveSetting("disabledSkills", kept.length ? kept : undefined, layer);
  }
}

export async function switchSkill({ args, workspace }: CommandInput, enabled: boolean): Promise<CommandResult> {
  const skills = await workspace.get(SKILLS);
  const skill = await skills.get(args[0] ?? "", { withDisabled: true });
  const { name } = skill;
  const isShared = enabled && listIn("workspace", workspace).some((entry) => skill.disabledBy?.includes(String(entry)));
  await skills.setEnabled(skill, enabled);
  if (enabled && (await skills.get(name, { withDisabled: true })).disabledBy)
    return {
      text: `${name} is still disabled by a "disabledSkills" setting outside SleepyCode's settings files.`,
      json: { name, enabled: false },
      exitCode: 1,
    };
  const shared = isShared ? ` This changed the project's ${layerOf("workspace", workspace.settings)?.path}.` : "";
  return { text: `${name} is ${enabled ? "enabled" : "disabled"}.${shared}`, json: { name, enabled } };
}
