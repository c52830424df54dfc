import { window } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT } from "#kernel/contracts/editor-kit";
import { installedRows } from "./installed.ts";
import { Packages } from "./packages.ts";
import { Shop } from "./shop.ts";

export function activate(context: PluginContext): void {
  const [ui, kit] = [context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  const packages = new Packages(ui, kit);
  const shop = new Shop(ui, kit, packages);
  context.bind(
    EDITOR_VIEWS,
    "skills",
    kit.tree((workspace) => installedRows(workspace, ui, kit, packages)),
  );
  context.bind(
    EDITOR_VIEWS,
    "marketplace",
    kit.tree((workspace) => shop.rows(workspace)),
  );
  context.bind(EDITOR_ACTIONS, "skillsView.show", () => kit.reveal("skills"));
  context.bind(EDITOR_ACTIONS, "skillsView.install", async () => {
    const prompt = "owner/repo, a GitHub or SkillsMP link, a git URL or a folder";
    const source = await window.showInputBox({ prompt, ignoreFocusOut: true });
    if (source?.trim()) await packages.install(source.trim());
  });
  context.bind(EDITOR_ACTIONS, "marketplace.show", () => shop.search({}));
  context.bind(EDITOR_ACTIONS, "marketplace.search", async () => {
    const query = await window.showInputBox({ prompt: "What should the skill do?", value: shop.query });
    if (query !== undefined) await shop.search({ query: query.trim() });
  });
  for (const sort of ["popular", "recent"] as const)
    context.bind(EDITOR_ACTIONS, `marketplace.${sort}`, () => shop.search({ sort }));
}
