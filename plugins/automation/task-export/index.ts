import { resolve } from "node:path";
import { didYouMean, type PluginContext, saveFile, SleepyError } from "#kernel/api";
import { COMMAND_LIST, type CommandInput, type CommandResult } from "#kernel/contracts/commands";
import { credentialsHere, whatNightLacks } from "./credentials.ts";
import { disable, enable } from "./install.ts";
import { launchOf } from "./launch.ts";
import { OWN_SYSTEM, SYSTEMS } from "./systems.ts";
import { forTeam, TEAMS } from "./teams.ts";

async function exported(input: CommandInput): Promise<{ text: string; advice: string[] }> {
  const target = input.args[0]?.toLowerCase() ?? OWN_SYSTEM;
  if (target === "github" || target === "kubernetes") return forTeam(target, input);
  const system = Object.entries(SYSTEMS).find(([name]) => name === target)?.[1];
  const targets = [...Object.keys(SYSTEMS), ...Object.keys(TEAMS)];
  if (!system)
    throw new SleepyError({
      code: "usage.unknown-target",
      problem: `There is no target "${target}".${didYouMean(target, targets)}`,
      next: `They are: ${targets.join(", ")}.`,
    });
  const launch = await launchOf(input);
  const path = system.path(launch);
  const commands = system
    .start(path)
    .map((argv) => argv.join(" "))
    .join(" && ");
  return {
    text: system.text(launch),
    advice: [
      `Save it as ${path}, then run: ${commands}`,
      '"sleepycode tasks enable" does both for this system.',
      ...(await whatNightLacks(launch, input)),
    ],
  };
}

async function exportTasks(input: CommandInput): Promise<CommandResult> {
  const { text, advice } = await exported(input);
  const path = typeof input.options.out === "string" ? resolve(input.options.out) : undefined;
  if (path) await saveFile(path, text);
  for (const line of advice) input.dialogs.inform(line);
  return { text: path ? `Wrote ${path}` : text, json: { path, content: text, advice } };
}

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "tasks export", exportTasks);
  context.bind(COMMAND_LIST, "tasks enable", enable);
  context.bind(COMMAND_LIST, "tasks disable", disable);
  context.bind(COMMAND_LIST, "tasks credentials", async ({ workspace }) => {
    const found = await credentialsHere(workspace);
    return {
      text: [found.problem ?? `Model: ${found.model}`, `Keys: ${found.keys.join(", ") || "none"}`].join("\n"),
      json: found,
    };
  });
}
