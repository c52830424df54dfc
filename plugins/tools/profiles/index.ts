import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { PROFILE_DETECTORS, PROFILES } from "#kernel/contracts/profiles";
import { type Tool, TOOLS } from "#kernel/contracts/tools";
import { describe, listProfiles, setCommand } from "./commands.ts";
import { detectGo, detectRust } from "./compiled.ts";
import { detectNode } from "./node.ts";
import { ProjectProfiles } from "./profiles.ts";
import { detectPython } from "./python.ts";
import { RunTests } from "./run-tests.ts";

export function activate(context: PluginContext): void {
  const profiles = context.create(ProjectProfiles);
  const projectCommands: Tool = {
    prepare: () => ({
      title: "List the project's commands",
      effects: [],
      execute: async ({ run }) => ({ text: describe(await profiles.list(), await run.scope.get(HOST)) }),
    }),
  };
  context.provide(PROFILES, profiles);
  for (const [name, detect] of Object.entries({
    node: detectNode,
    python: detectPython,
    rust: detectRust,
    go: detectGo,
  }))
    context.bind(PROFILE_DETECTORS, name, detect);
  context.bind(TOOLS, "run_tests", context.create(RunTests));
  context.bind(TOOLS, "project_commands", projectCommands);
  context.bind(COMMAND_LIST, "profiles list", (input) => listProfiles(profiles, input));
  context.bind(COMMAND_LIST, "profiles set", (input) => setCommand(profiles, input));
}
