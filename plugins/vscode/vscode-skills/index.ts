import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { SkillsView } from "./installed.ts";
import { SkillInstaller } from "./installer.ts";
import { MarketplaceView } from "./marketplace-view.ts";

export function activate(context: PluginContext): void {
  const [skills, marketplace] = [context.create(SkillsView), context.create(MarketplaceView)];
  const installer = context.create(SkillInstaller);
  context.bind(EDITOR_VIEWS, "skills", skills);
  context.bind(EDITOR_VIEWS, "marketplace", marketplace);
  context.bind(EDITOR_ACTIONS, "skillsView.show", () => skills.show());
  context.bind(EDITOR_ACTIONS, "skillsView.install", () => installer.askAndInstall());
  context.bind(EDITOR_ACTIONS, "marketplace.show", () => marketplace.search({}));
  context.bind(EDITOR_ACTIONS, "marketplace.search", () => marketplace.askAndSearch());
  for (const sort of ["popular", "recent"] as const)
    context.bind(EDITOR_ACTIONS, `marketplace.${sort}`, () => marketplace.search({ sort }));
}
