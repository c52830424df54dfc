import type { PluginContext } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { TOOL_GUARDS } from "#kernel/contracts/tools";
import { AgentCatalog } from "./catalog.ts";
import { limitsOn } from "./lineage.ts";
import { subagentSection } from "./subagent-section.ts";

const COMMANDS = ["agents list", "agents new", "agents validate", "handoff"] as const;

export function activate(context: PluginContext): void {
  context.provide(AGENTS, context.create(AgentCatalog));
  context.bind(PROMPT_SECTIONS, "subagents", subagentSection);
  context.bind(TOOL_GUARDS, "agent-limits", async (call, run) =>
    limitsOn(run).some(({ rules, editPaths, skills, subagents }) => rules ?? editPaths ?? skills ?? subagents)
      ? (await import("./limits.ts")).judge(call, run)
      : undefined,
  );
  for (const name of COMMANDS)
    context.bind(COMMAND_LIST, name, async (input) => (await import("./commands.ts")).COMMANDS[name](input));
}
