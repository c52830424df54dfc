import { columns, didYouMean, SleepyError, TRUST_ACTION } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { type Profile, PROFILE_ACTIONS, type ProfileAction, type Profiles } from "#kernel/contracts/profiles";
import { missingTool } from "./missing.ts";

function shown(profile: Profile, action: ProfileAction, env: Host["env"]): string {
  const command = profile[action];
  const missing = command && missingTool(profile, command, env);
  return missing ? `(${missing} is not installed)` : (command ?? "(not detected)");
}

export function describe(profiles: Profile[], { env }: Host): string {
  const rows = profiles.flatMap((profile) => [
    [profile.name, "folder", profile.root],
    ...(["packageManager", "activate", "problem"] as const).flatMap((key) =>
      profile[key] ? [["", key, profile[key]]] : [],
    ),
    ...PROFILE_ACTIONS.map((action) => ["", action, shown(profile, action, env)]),
  ]);
  return columns(rows) || "No project manifest, such as package.json, was found in this folder.";
}

export async function listProfiles(profiles: Profiles, { workspace }: CommandInput): Promise<CommandResult> {
  const items = await profiles.list();
  const problems = items.flatMap(({ path, problem }) =>
    problem ? [{ path, message: problem, severity: "error" }] : [],
  );
  return { text: describe(items, await workspace.get(HOST)), json: { items, problems } };
}

function oneOf(typed: string, known: string[], what: string): string {
  const found = known.find((each) => each.toLowerCase() === typed.toLowerCase());
  if (found) return found;
  throw new SleepyError({
    code: "usage.profiles",
    problem: `There is no ${what} "${typed}".${didYouMean(typed, known)}`,
    next: known.length
      ? `Choose from ${known.join(", ")}.`
      : "Run this in a folder that contains a project manifest, such as package.json.",
  });
}

export async function setCommand(profiles: Profiles, { args, text, workspace }: CommandInput): Promise<CommandResult> {
  const [typedName = "", typedAction = "", ...words] = args;
  const name = oneOf(
    typedName,
    (await profiles.list()).map((profile) => profile.name),
    "profile",
  );
  const action = oneOf(typedAction, [...PROFILE_ACTIONS, "activate"], "action");
  const command = words.length > 1 ? (text?.replace(/^\S+\s+\S+\s+/, "") ?? words.join(" ")) : words[0];
  await workspace.saveSetting(["executionProfiles", name, action], command, "workspace");
  const profile = (await profiles.list()).filter((each) => each.name === name);
  const needsTrust = command !== undefined && profile[0]?.[action as ProfileAction] !== command;
  if (!needsTrust) return { text: describe(profile, await workspace.get(HOST)), json: profile[0] };
  const saved = "The command was saved, but this folder's settings apply only after you trust the folder.";
  return { text: saved, json: profile[0], actions: [TRUST_ACTION] };
}
