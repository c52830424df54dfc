import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "#ui/button.tsx";
import { openPage } from "#ui/calls.ts";
import { Tabs } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { navigate, route } from "#ui/route.ts";
import { Empty, FileButton, Loaded } from "#ui/states.tsx";
import type { PluginView } from "../plugins.ts";
import { act, useRead } from "./page.ts";
import { NewPlugin, PluginDetail } from "./plugins-detail.tsx";
import { PluginBadges, PluginSwitch } from "./plugins-parts.tsx";

const isAdded = ({ source }: PluginView): boolean => source !== "built-in";
const hasProblem = ({ state }: PluginView): boolean => state === "broken" || state === "untrusted";

const FILTERS = [
  { id: "all", label: "All", has: () => true, none: "There are no plugins" },
  { id: "added", label: "Added", has: isAdded, none: "You have not added a plugin yet" },
  {
    id: "disabled",
    label: "Disabled",
    has: ({ state }: PluginView) => state === "disabled",
    none: "No plugin is disabled",
  },
  { id: "problems", label: "With a problem", has: hasProblem, none: "No plugin has a problem" },
] as const;

/** It does not depend on the state, so that a card stays in its place when it is switched. */
const byPlace = (a: PluginView, b: PluginView): number =>
  Number(isAdded(b)) - Number(isAdded(a)) || a.id.localeCompare(b.id);

function pluginCard(plugin: PluginView): VNode {
  const { id, path, description, state, reason, format, problems } = plugin;
  const [problem] = state === "broken" ? problems : [];
  const note = state === "disabled" ? format : (reason ?? format);
  return (
    <Card
      title={id}
      icon={format ? "package" : "extensions"}
      onOpen={() => navigate("plugins", "file", path)}
      badges={<PluginBadges plugin={plugin} />}
      description={description}
      meta={
        note && (
          <span>
            {problem && isAdded(plugin) && <FileButton path={problem.path} line={problem.line} />} {note}
          </span>
        )
      }
      actions={<PluginSwitch plugin={plugin} />}
    />
  );
}

function PluginList({ plugins }: { plugins: PluginView[] }): VNode {
  const [query, setQuery] = useState("");
  const [current, setCurrent] = useState<(typeof FILTERS)[number]["id"]>("all");
  const found = matching(plugins, query, ({ id, description }) => [id, description]).toSorted(byPlace);
  const filter = FILTERS.find(({ id }) => id === current) ?? FILTERS[0];
  const tabs = FILTERS.map(({ id, label, has }) => ({ id, label, count: found.filter(has).length }));
  return (
    <>
      <div class="row">
        <p class="muted">Every feature is a plugin. You can add your own, or switch one off.</p>
        <div class="row end">
          {plugins.some(({ origin }) => origin) && (
            <Button icon="sync" onClick={() => act("updatePlugin")}>
              Check for updates
            </Button>
          )}
          <Button icon="add" onClick={() => navigate("plugins", "new")}>
            New plugin
          </Button>
          <Button kind="primary" icon="cloud-download" onClick={() => openPage(["marketplace", "bundles"])}>
            Install plugins
          </Button>
        </div>
      </div>
      <div class="row">
        <SearchBox label="Search plugins" value={query} onInput={setQuery} />
        <Tabs chips label="Show" tabs={tabs} current={current} onSelect={setCurrent} />
      </div>
      <List
        label="Plugins"
        items={found.filter(filter.has)}
        keyOf={({ path }) => path}
        filter={`${current} ${query}`}
        empty={<Empty icon="extensions" title={query ? "No plugin matches your search" : filter.none} />}
      >
        {pluginCard}
      </List>
    </>
  );
}

function Place({ plugins }: { plugins: PluginView[] }): VNode {
  const [, place, path] = route.value;
  if (place === "new") return <NewPlugin />;
  if (place !== "file") return <PluginList plugins={plugins} />;
  return <PluginDetail key={path} plugin={plugins.find((each) => each.path === path)} />;
}

export const Plugins = (): VNode => (
  <Loaded read={useRead("plugins")}>{(plugins) => <Place plugins={plugins} />}</Loaded>
);
