import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { labelOf } from "#ui/format.ts";
import { Tabs } from "#ui/layout.tsx";
import { List, matching, SearchBox } from "#ui/list.tsx";
import { Empty } from "#ui/states.tsx";
import type { SettingView } from "../setting-view.ts";
import { type Scoped, WithScope } from "./scope.tsx";

const isChanged = ({ sources, isIgnored }: SettingView): boolean => sources.length > 0 || isIgnored;

function SettingList({ items, where, field }: Scoped): VNode {
  const [query, setQuery] = useState("");
  const [filter, setFilter] = useState<"all" | "changed">("all");
  const offered = items.filter(
    ({ schema, isIgnored }) => where === "user" || schema["x-scope"] !== "user" || isIgnored,
  );
  const found = matching(offered, query, ({ key, schema }) => [key, labelOf(key), schema.description, schema["x-env"]]);
  const changed = found.filter(isChanged);
  return (
    <>
      <div class="row">
        <SearchBox label="Search settings" value={query} onInput={setQuery} />
        <Tabs
          chips
          label="Show"
          tabs={[
            { id: "all", label: "All" },
            { id: "changed", label: "Changed", count: changed.length },
          ]}
          current={filter}
          onSelect={setFilter}
        />
      </div>
      <List
        label="Settings"
        items={filter === "all" ? found : changed}
        keyOf={({ key }) => key}
        filter={`${filter} ${query}`}
        empty={
          <Empty
            icon="search"
            title={query ? "No setting matches your search" : "Every setting has its default value"}
          />
        }
      >
        {({ key }) => <li class="listed-setting">{field(key, { note: <code class="muted key">{key}</code> })}</li>}
      </List>
    </>
  );
}

export const AllSettings = (): VNode => <WithScope>{(scoped) => <SettingList {...scoped} />}</WithScope>;
