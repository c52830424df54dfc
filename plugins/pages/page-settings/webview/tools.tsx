import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Tabs } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { Empty, Loaded } from "#ui/states.tsx";
import type { ToolView } from "../tools.ts";
import { useRead } from "./page.ts";
import { Override } from "./source.tsx";
import { RULE_BADGES, ToolRuleSelect } from "./tool-rule.tsx";

function ToolList({ tools }: { tools: ToolView[] }): VNode {
  const [query, setQuery] = useState("");
  const [filter, setFilter] = useState<"all" | "ruled">("all");
  const found = matching(tools, query, ({ name, description }) => [name, description]);
  const ruled = found.filter(({ own, effective }) => own ?? effective);
  const filters = [
    { id: "all" as const, label: "All" },
    { id: "ruled" as const, label: "With a rule", count: ruled.length },
  ];
  return (
    <>
      <p class="muted">
        Choose when each tool may run, in all your projects. "Allow" runs it without asking, unless the call is
        destructive. "Always ask" and "Never" apply in every approval mode.
      </p>
      <div class="row">
        <SearchBox label="Search tools" value={query} onInput={setQuery} />
        <Tabs chips label="Show" tabs={filters} current={filter} onSelect={setFilter} />
      </div>
      <List
        label="Tools"
        items={filter === "all" ? found : ruled}
        keyOf={({ name }) => name}
        filter={`${filter} ${query}`}
        empty={
          <Empty icon="tools" title={query ? "No tool matches your search" : "Every tool follows the approval mode"} />
        }
      >
        {({ name, description, icon = "tools", own, effective, override }) => (
          <Card
            title={name}
            icon={icon}
            description={description}
            badges={effective && RULE_BADGES[effective]}
            actions={<ToolRuleSelect tool={name} own={own} />}
          >
            <Override>{override}</Override>
          </Card>
        )}
      </List>
    </>
  );
}

export const Tools = (): VNode => <Loaded read={useRead("tools")}>{(tools) => <ToolList tools={tools} />}</Loaded>;
