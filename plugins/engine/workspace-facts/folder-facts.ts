import { readdirSync } from "node:fs";
import { PATHS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { type Profile, PROFILES, type Profiles } from "#kernel/contracts/profiles";
import type { Run } from "#kernel/contracts/runs";
import { listing } from "./listing.ts";

const MAX_ENTRIES = 60;
const MAX_PROJECTS = 4;
const NOT_PROJECTS = /^(?:\.|node_modules$|vendor$|venv$|fixtures$|testdata$)/;
const LABELS = { test: "Tests", typecheck: "Type check", lint: "Lint" } as const;

function profileLines(profile: Profile, profiles: Profiles): string[] {
  const { language, root, packageManager, activate } = profile;
  const commands = (["test", "typecheck", "lint"] as const).flatMap((action) => {
    const command = profile[action];
    if (!command) return [];
    const missing = profiles.missingTool?.(profile, command);
    return `  ${LABELS[action]}: ${profiles.commandLine(profile, command)}${missing ? ` (${missing} is not installed)` : ""}`;
  });
  const manager = packageManager && packageManager !== language ? `, with ${packageManager}` : "";
  return [
    `A ${language} project is in ${root === "." ? "the root" : listing([`${root}/`], 1)}${manager}.`,
    ...(activate
      ? [`  It has its own environment. Start each of its commands with: ${profiles.commandLine(profile, "…")}`]
      : []),
    ...commands,
  ];
}

/** The top-level layout, and the commands of the projects in the root or just below it. */
export async function folderFacts({ scope }: Run): Promise<string[]> {
  const [{ root }, paths, profiles] = [await scope.get(WORKSPACE), await scope.get(PATHS), await scope.find(PROFILES)];
  const entries = readdirSync(root, { withFileTypes: true }).filter(({ name }) => name !== ".git");
  const open = (isFolder: boolean): string[] =>
    paths.openAmong(
      entries.flatMap((entry) => (entry.isDirectory() === isFolder ? entry.name + (isFolder ? "/" : "") : [])),
    );
  const folders = open(true);
  const below = folders.map((name) => name.slice(0, -1)).filter((name) => !NOT_PROJECTS.test(name));
  const projects = (await profiles?.list([".", ...below.slice(0, MAX_ENTRIES)])) ?? [];
  return [
    `Top level: ${listing([...folders, ...open(false)], MAX_ENTRIES) || "empty"}`,
    ...projects.slice(0, MAX_PROJECTS).flatMap((profile) => (profiles ? profileLines(profile, profiles) : [])),
  ];
}
