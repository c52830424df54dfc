import { window } from "vscode";
import type { Row } from "#kernel/contracts/editor-kit";
import { type Profile, PROFILE_ACTIONS, PROFILES } from "#kernel/contracts/profiles";
import type { Section } from "./section.ts";

export const profileRows: Section = async ({ workspace, kit }) => {
  const profiles = await (await workspace.find(PROFILES))?.list();
  const commandRows = (profile: Profile): Row[] =>
    PROFILE_ACTIONS.map((action) => ({
      label: action,
      description: profile[action] ?? "not detected",
      icon: "terminal",
      tone: profile[action] ? undefined : "muted",
      async open() {
        const prompt = `Enter the ${action} command of ${profile.name}, or leave this empty to use the detected command`;
        const command = await window.showInputBox({ prompt, value: profile[action] });
        if (command !== undefined)
          await kit.perform("profiles", "set", profile.name, action, ...(command ? [command] : []));
      },
    }));
  return {
    description: profiles ? profiles.map(({ name }) => name).join(", ") || "none detected" : "off",
    children: profiles?.map((profile) => ({
      label: profile.name,
      description: profile.packageManager,
      icon: "project",
      verbs: { source: () => kit.openFile(profile.path) },
      children: commandRows(profile),
    })),
  };
};
