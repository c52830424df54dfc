import type { PageAct, PageRead } from "#kernel/contracts/pages";
import { type Profile, PROFILE_ACTIONS, type ProfileAction, PROFILES } from "#kernel/contracts/profiles";
import { layerName, layersWith, savedValue } from "#kernel/contracts/setting-sources";
import type { Settings } from "#kernel/contracts/settings";

export interface ProfileCommand {
  action: ProfileAction;
  /** The command in use. */
  command?: string;
  /** What this project's settings have. It differs from `command` until the folder is trusted. */
  saved?: string;
  /** The layer that sets `command`. Absent if it was detected. */
  source?: string;
}

export type ProfileView = Pick<Profile, "name" | "path" | "packageManager" | "problem"> & {
  commands: ProfileCommand[];
};

const KEY = "executionProfiles";

function commandOf(profile: Profile, action: ProfileAction, settings: Settings): ProfileCommand {
  const commandIn = (value: unknown): string | undefined =>
    (value as Record<string, Partial<Record<ProfileAction, string>>> | undefined)?.[profile.name]?.[action];
  const layer = layersWith(KEY, settings).find(({ values }) => commandIn(values[KEY]) !== undefined);
  const saved = commandIn(savedValue(KEY, "workspace", settings));
  return { action, command: profile[action], saved, source: layer && layerName(layer, KEY, settings) };
}

/** Undefined if the plugin is disabled. */
export async function profiles(_: undefined, { workspace }: PageRead): Promise<ProfileView[] | undefined> {
  return (await (await workspace.find(PROFILES))?.list())?.map((profile) => {
    const { name, path, packageManager, problem } = profile;
    const commands = PROFILE_ACTIONS.map((action) => commandOf(profile, action, workspace.settings));
    return { name, path, packageManager, problem, commands };
  });
}

/** With no `line`, the detected command applies again. */
export async function setProfileCommand(
  { name, action, line }: { name: string; action: ProfileAction; line?: string },
  { command }: PageAct,
): Promise<void> {
  await command(["profiles set", "--", name, action, ...(line ? [line] : [])]);
}
