import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "#ui/button.tsx";
import { openPage } from "#ui/calls.ts";
import { SOURCE_LABELS } from "#ui/format.ts";
import { Badge, Header, Section } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, Problems } from "#ui/states.tsx";
import type { Catalog, ListedAgent } from "../reads.ts";

export function AgentBadges({ agent: { source, mode, isOff } }: { agent: ListedAgent }): VNode {
  return (
    <>
      {source && <Badge>{SOURCE_LABELS[source]}</Badge>}
      {mode === "subagent" && <Badge title="Only other agents can start it">Subagent</Badge>}
      {isOff && <Badge tone="warning">Not loaded</Badge>}
    </>
  );
}

function agentCard(agent: ListedAgent): VNode {
  const { name, path, description, mode, model, isEditable } = agent;
  return (
    <Card
      title={name}
      icon={mode === "subagent" ? "type-hierarchy-sub" : "hubot"}
      onOpen={() => (isEditable ? navigate("file", path) : navigate("agent", name))}
      badges={<AgentBadges agent={agent} />}
      description={description}
      meta={model && `Model: ${model}`}
    />
  );
}

const keyOf = ({ name, path }: ListedAgent): string => `${name} ${path}`;

export function AgentList({ catalog: { items, problems, loadsCustom } }: { catalog: Catalog }): VNode {
  const [query, setQuery] = useState("");
  const found = matching(items, query, ({ name, description }) => [name, description]);
  const noMatch = <p class="muted">None of these matches your search.</p>;
  const noAgents = (
    <Empty icon="hubot" title="You have no agents of your own yet">
      Choose New agent to start from a template, or open a built-in agent and duplicate it.
    </Empty>
  );
  return (
    <>
      <Header title="Agents" description="An agent is a prompt, together with limits on what the model may do.">
        <Button kind="primary" icon="add" onClick={() => navigate("new")}>
          New agent
        </Button>
      </Header>
      {!loadsCustom && (
        <Banner
          tone="warning"
          actions={<Button onClick={() => openPage(["settings", "all", "customAgents"])}>Open settings</Button>}
        >
          Your own agents are not loaded, because the setting customAgents is off.
        </Banner>
      )}
      <Problems problems={problems} />
      <SearchBox label="Search agents" value={query} onInput={setQuery} />
      <Section title="Your agents">
        <List
          label="Your agents"
          grid
          items={found.filter(({ source }) => source !== "built-in")}
          keyOf={keyOf}
          filter={query}
          empty={query ? noMatch : noAgents}
        >
          {agentCard}
        </List>
      </Section>
      <Section title="Built-in agents">
        <List
          label="Built-in agents"
          grid
          items={found.filter(({ source }) => source === "built-in")}
          keyOf={keyOf}
          filter={query}
          empty={noMatch}
        >
          {agentCard}
        </List>
      </Section>
    </>
  );
}
