import type { VNode } from "preact";
import type { InstalledItem } from "#kernel/contracts/marketplace-browser";
import { Button, Switch } from "#ui/button.tsx";
import { openPage } from "#ui/calls.ts";
import { SOURCE_LABELS } from "#ui/format.ts";
import { Badge, Section } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import { Empty, Problems } from "#ui/states.tsx";
import type { Installed } from "../reads.ts";
import { currentFilter, Filters, ICONS, passes } from "./frame.tsx";
import { act, openItem } from "./page.ts";
import { signal } from "@preact/signals";

/** Outside the component, so that it is still there after Back. */
const query = signal("");

export function ItemBadges({ item: { kind, layer, state, isNative, hasServers } }: { item: InstalledItem }): VNode {
  return (
    <>
      {kind === "plugin" && <Badge>{isNative ? "Plugin" : "Bundle"}</Badge>}
      {hasServers && <Badge>MCP</Badge>}
      <Badge>{SOURCE_LABELS[layer]}</Badge>
      {state === "disabled" && <Badge icon="circle-slash">Disabled</Badge>}
      {state === "not-loaded" && <Badge tone="warning">Not loaded</Badge>}
    </>
  );
}

function itemCard(item: InstalledItem): VNode {
  const { kind, name, description, from, plugin, state, can } = item;
  return (
    <Card
      title={name}
      icon={ICONS[kind]}
      onOpen={() => openItem(item)}
      badges={<ItemBadges item={item} />}
      description={description}
      meta={plugin ? `Part of ${plugin}` : from}
      actions={
        <>
          {can.includes("use") && (
            <Button icon="comment" label={`Use ${name} in the chat`} onClick={() => act("use", name)}>
              Use
            </Button>
          )}
          <Switch
            label={`Enable ${name}`}
            checked={state !== "disabled"}
            disabled={!can.includes("enable") && !can.includes("disable")}
            onChange={(enabled) => act("setEnabled", { kind, name, enabled })}
          />
        </>
      }
    />
  );
}

const openServers = (): Promise<void> => openPage(["settings", "mcp"]);

const serverCard = ({ name, state }: Installed["servers"][number]): VNode => (
  <Card
    title={name}
    icon="mcp"
    onOpen={openServers}
    badges={state === "disabled" && <Badge icon="circle-slash">Disabled</Badge>}
  />
);

export function InstalledList({ installed: { items, servers, problems } }: { installed: Installed }): VNode {
  const filter = currentFilter();
  const found = matching(items, query.value, ({ name, description, from, plugin }) => [
    name,
    description,
    from,
    plugin,
  ]).filter((item) => passes(filter, item));
  const foundServers =
    filter === "all" || filter === "servers" ? matching(servers, query.value, ({ name }) => [name]) : [];
  const [own, builtIn] = [
    found.filter(({ layer }) => layer !== "built-in"),
    found.filter(({ layer }) => layer === "built-in"),
  ];
  const group = (title: string, listed: InstalledItem[]): VNode | false =>
    listed.length > 0 && (
      <Section title={title}>
        <List label={title} items={listed} keyOf={({ name }) => name} filter={query.value + filter}>
          {itemCard}
        </List>
      </Section>
    );
  const browse = (
    <Button kind="primary" onClick={() => navigate(filter)}>
      Browse the marketplace
    </Button>
  );
  return (
    <>
      <Problems problems={problems} />
      <SearchBox label="Search what is installed" value={query.value} onInput={(text) => (query.value = text)} />
      <Filters />
      {query.value.trim()
        ? !found.length && !foundServers.length && <p class="muted">Nothing that is installed matches your search.</p>
        : !own.length &&
          !foundServers.length && <Empty icon="library" title="You have installed nothing here yet" actions={browse} />}
      {group(
        "Bundles and plugins",
        own.filter(({ kind }) => kind === "plugin"),
      )}
      {group(
        "Skills",
        own.filter(({ kind }) => kind === "skill"),
      )}
      {foundServers.length > 0 && (
        <Section
          title="MCP servers"
          actions={
            <Button kind="link" onClick={openServers}>
              Manage servers in Settings
            </Button>
          }
        >
          <List label="MCP servers" grid items={foundServers} keyOf={({ name }) => name} filter={query.value}>
            {serverCard}
          </List>
        </Section>
      )}
      {group("Built-in skills", builtIn)}
    </>
  );
}
