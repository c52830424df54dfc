import { join } from "node:path";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { type Profile, PROFILES } from "#kernel/contracts/profiles";
import type { Run } from "#kernel/contracts/runs";

const PROSE = /\.(md|mdx|rst|txt|png|jpe?g|gif|svg)$/i;

export interface Check {
  command: string;
  cwd: string;
}

/** The commands that check these files: types first, then lint, then tests. */
export async function checksFor(edited: string[], { scope, settings }: Run): Promise<Check[]> {
  const paths = edited.filter((path) => !PROSE.test(path));
  if (!paths.length) return [];
  const [{ root }, profiles] = [await scope.get(WORKSPACE), await scope.find(PROFILES)];
  const projects = new Map<string, Profile>();
  for (const path of paths) {
    const profile = await profiles?.of(path);
    if (profile) projects.set(profile.name, profile);
  }
  const overrides = {
    typecheck: settings.get("autoVerifyTypecheckCommand"),
    lint: settings.get("autoVerifyLintCommand"),
    test: settings.get("autoVerifyTestCommand"),
  };
  return (["typecheck", "lint", "test"] as const).flatMap((action) => {
    const override = overrides[action]?.trim();
    if (override) return [{ command: override, cwd: root }];
    if (!profiles || (action === "test" && !settings.get("autoVerifyTests"))) return [];
    return [...projects.values()].flatMap((profile) =>
      profile[action]
        ? [{ command: profiles.commandLine(profile, profile[action]), cwd: join(root, profile.root) }]
        : [],
    );
  });
}
