import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Switch } from "#ui/button.tsx";
import { Section } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { Empty } from "#ui/states.tsx";
import type { McpToolView, RuleView, ServerView } from "../mcp.ts";
import { act } from "./page.ts";
import { Override } from "./source.tsx";
import { RULE_BADGES, ToolRuleSelect } from "./tool-rule.tsx";

export function RuleList({ label, rules }: { label: string; rules: RuleView[] }): VNode {
  return (
    <List label={label} items={rules} keyOf={({ pattern }) => pattern}>
      {({ pattern, own, effective, override }) => (
        <Card
          title={pattern}
          badges={effective && RULE_BADGES[effective]}
          actions={<ToolRuleSelect tool={pattern} own={own} />}
        >
          <Override>{override}</Override>
        </Card>
      )}
    </List>
  );
}

function ToolList({
  server: { name: server, isEditable },
  tools,
}: {
  server: ServerView;
  tools: McpToolView[];
}): VNode {
  const [query, setQuery] = useState("");
  return (
    <>
      <p class="muted">
        {isEditable
          ? "The model does not see a tool that is switched off."
          : 'The switches are set in a file that cannot be changed here. To block a tool, choose "Never".'}{" "}
        A permission rule applies in all your projects.
      </p>
      <SearchBox label="Search tools" value={query} onInput={setQuery} />
      <List
        label="Tools"
        items={matching(tools, query, ({ fullName, name, description }) => [fullName, name, description])}
        keyOf={({ name }) => name}
        filter={query}
        empty={<p class="muted">No tool matches your search.</p>}
      >
        {({ name, fullName, description, enabled, own, effective, override }) => (
          <Card
            title={name}
            description={description}
            badges={effective && RULE_BADGES[effective]}
            actions={
              <>
                <ToolRuleSelect tool={fullName} own={own} />
                <Switch
                  label={`Use ${name}`}
                  checked={enabled}
                  disabled={!isEditable}
                  onChange={(on) => act("switchServerTool", { server, tool: name, on })}
                />
              </>
            }
          >
            <Override>{override}</Override>
          </Card>
        )}
      </List>
    </>
  );
}

export function ServerTools({ server }: { server: ServerView }): VNode {
  const { tools, state, otherRules } = server;
  const unknown = (
    <Empty icon="tools" title="Its tools are not known yet">
      {state === "disabled" ? "Enable the server and connect to it" : "Connect to the server"} to list them.
    </Empty>
  );
  const none = <Empty icon="tools" title="This server has no tools" />;
  return (
    <>
      {tools?.length ? <ToolList server={server} tools={tools} /> : tools ? none : unknown}
      {otherRules.length > 0 && (
        <Section title="Other rules" description="These are patterns, or name a tool that is not listed above.">
          <RuleList label="Other rules" rules={otherRules} />
        </Section>
      )}
    </>
  );
}
