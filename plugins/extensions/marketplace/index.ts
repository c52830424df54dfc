import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { MARKETPLACE } from "#kernel/contracts/marketplace";
import { MARKETPLACE_BROWSER } from "#kernel/contracts/marketplace-browser";
import { PLUGIN_SOURCES } from "#kernel/contracts/plugin-sources";
import { SKILLS } from "#kernel/contracts/skills";
import { TOOLS } from "#kernel/contracts/tools";
import { Browser } from "./browser/browser.ts";
import { COMMANDS } from "./commands.ts";
import { SkillMarket } from "./market.ts";
import { manageMarketplaces, searchPlugins } from "./plugins/commands.ts";
import { Sources } from "./plugins/sources.ts";
import { findSkills, installSkill, previewSkill } from "./tools.ts";

export async function activate(context: PluginContext): Promise<void> {
  const market = context.create(SkillMarket);
  context.provide(MARKETPLACE, market);
  const sources = context.create(Sources);
  context.provide(PLUGIN_SOURCES, sources);
  context.provide(
    MARKETPLACE_BROWSER,
    new Browser(await context.scope.get(WORKSPACE), await context.scope.get(SKILLS), market, sources),
  );
  context.bind(COMMAND_LIST, "plugins search", (input) => searchPlugins(sources.added, input));
  context.bind(COMMAND_LIST, "plugins marketplaces", (input) => manageMarketplaces(sources.added, input));
  context.bind(TOOLS, "find_skills", findSkills);
  context.bind(TOOLS, "preview_skill", previewSkill);
  context.bind(TOOLS, "install_skill", installSkill);
  for (const [name, command] of Object.entries(COMMANDS)) context.bind(COMMAND_LIST, name, command);
}
