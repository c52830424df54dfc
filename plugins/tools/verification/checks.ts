import { dirname, join } from "node:path";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { type Profile, PROFILES } from "#kernel/contracts/profiles";
import type { Run } from "#kernel/contracts/runs";

const PROSE = /\.(md|mdx|rst|txt|png|jpe?g|gif|svg)$/i;

export interface Check {
  command: string;
  cwd: string;
}

const foldersAbove = (folder: string): string[] =>
  folder === "." ? [] : [dirname(folder), ...foldersAbove(dirname(folder))];

/** The commands that check these files: types first, then lint, then tests. */
export async function checksFor(edited: string[], { scope, settings }: Run): Promise<Check[]> {
  const paths = edited.filter((path) => !PROSE.test(path));
  if (!paths.length) return [];
  const [{ root }, profiles] = [await scope.get(WORKSPACE), await scope.find(PROFILES)];
  // Each project, then those of its language around it. A monorepo often has its checks only in the root.
  const projects = new Map<string, Profile[]>();
  for (const path of paths) {
    const profile = await profiles?.of(path);
    if (!profile || projects.has(profile.name)) continue;
    const around = (await profiles?.list(foldersAbove(profile.root))) ?? [];
    projects.set(profile.name, [profile, ...around.filter(({ language }) => language === profile.language)]);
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
    const owners = [...projects.values()].flatMap((chain) => chain.find((each) => each[action] !== undefined) ?? []);
    return [...new Map(owners.map((profile) => [profile.name, profile])).values()].flatMap((profile) =>
      profile[action] && !profiles.missingTool?.(profile, profile[action])
        ? [{ command: profiles.commandLine(profile, profile[action]), cwd: join(root, profile.root) }]
        : [],
    );
  });
}
