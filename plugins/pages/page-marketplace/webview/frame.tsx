// What the three tabs share.
import type { ComponentChildren, VNode } from "preact";
import type { Offer } from "#kernel/contracts/marketplace-browser";
import { Header, Tabs } from "#ui/layout.tsx";
import { navigate, route } from "#ui/route.ts";

const TABS = [
  { id: "browse", label: "Browse" },
  { id: "installed", label: "Installed" },
  { id: "marketplaces", label: "Marketplaces" },
];
const FILTERS = [
  { id: "all", label: "All" },
  { id: "skills", label: "Skills" },
  { id: "bundles", label: "Bundles" },
  { id: "servers", label: "MCP servers" },
] as const;

export type Filter = (typeof FILTERS)[number]["id"];

export const ICONS = { skill: "mortar-board", plugin: "package" } as const;

/** The filter is a word of the route, as in `installed/skills`. */
export const currentFilter = (): Filter => FILTERS.find(({ id }) => route.value.includes(id))?.id ?? "all";

export const passes = (filter: Filter, { kind, hasServers }: Pick<Offer, "kind" | "hasServers">): boolean =>
  filter === "all" || (filter === "servers" ? Boolean(hasServers) : (filter === "skills") === (kind === "skill"));

export function Filters({ children }: { children?: ComponentChildren }): VNode {
  const current = currentFilter();
  const choose = (filter: Filter): void => navigate(...route.value.filter((word) => word !== current), filter);
  return (
    <div class="row">
      <Tabs chips label="Show" tabs={[...FILTERS]} current={current} onSelect={choose} />
      <div class="row end">{children}</div>
    </div>
  );
}

export function Frame({ tab, children }: { tab: string; children: ComponentChildren }): VNode {
  return (
    <>
      <Header
        title="Marketplace"
        description="A skill teaches the agent one kind of task. A bundle can also add commands, agents, hooks and MCP servers."
      />
      <Tabs label="Marketplace" tabs={TABS} current={tab} />
      {children}
    </>
  );
}
