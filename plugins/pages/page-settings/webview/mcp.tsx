import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "#ui/button.tsx";
import { count } from "#ui/format.ts";
import { Section } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { navigate, route } from "#ui/route.ts";
import { Banner, Empty, FileButton, Loaded, Problems } from "#ui/states.tsx";
import type { McpView, ServerView } from "../mcp.ts";
import { NewServer } from "./mcp-form.tsx";
import { ConnectButton, EnabledSwitch, openServer, ServerBadges } from "./mcp-parts.tsx";
import { Server } from "./mcp-server.tsx";
import { RuleList } from "./mcp-tools.tsx";
import { act, useRead } from "./page.ts";

const SERVERS_WITHOUT_SEARCH = 5;

function toolCount(tools: NonNullable<ServerView["tools"]>): string {
  const { length } = tools.filter(({ enabled }) => enabled);
  return length < tools.length ? `${length} of ${count(tools.length, "tool")}` : count(length, "tool");
}

function serverCard(server: ServerView): VNode {
  const { name, description, error, path, plugin, tools, ruleCount } = server;
  return (
    <Card
      title={name}
      icon="server"
      onOpen={() => openServer(name)}
      badges={<ServerBadges server={server} />}
      description={error ?? description}
      meta={
        <>
          {plugin ? <span>From the plugin {plugin}</span> : <FileButton path={path} />}
          {tools && <span>{toolCount(tools)}</span>}
          {ruleCount > 0 && <span>{count(ruleCount, "permission rule")}</span>}
        </>
      }
      actions={
        <>
          <ConnectButton server={server} />
          <EnabledSwitch server={server} />
        </>
      }
    />
  );
}

function ServerList({ view: { servers, otherRules, problems, isOn } }: { view: McpView }): VNode {
  const [query, setQuery] = useState("");
  const add = (
    <Button kind="primary" icon="add" onClick={() => navigate("mcp", "new")}>
      Add server
    </Button>
  );
  const none = (
    <Empty icon="server" title="There are no MCP servers yet" actions={add}>
      Add a server to give the agent more tools, such as access to GitHub or a database.
    </Empty>
  );
  return (
    <>
      {!isOn && (
        <Banner
          tone="warning"
          actions={<Button onClick={() => navigate("all", "mcpEnabled")}>Show the setting</Button>}
        >
          No server is used, because the setting mcpEnabled is off.
        </Banner>
      )}
      <Problems problems={problems} />
      {servers.length > 0 && (
        <div class="row">
          {servers.length > SERVERS_WITHOUT_SEARCH || query ? (
            <SearchBox label="Search servers" value={query} onInput={setQuery} />
          ) : (
            <p class="muted">A server gives the agent more tools. It starts when the agent first needs them.</p>
          )}
          <div class="row end">{add}</div>
        </div>
      )}
      <List
        label="MCP servers"
        items={matching(servers, query, ({ name, description }) => [name, description])}
        keyOf={({ name }) => name}
        filter={query}
        empty={servers.length ? <p class="muted">No server matches your search.</p> : none}
      >
        {serverCard}
      </List>
      {otherRules.length > 0 && (
        <Section
          title="Rules for other servers"
          description="These permission rules name a server that is not loaded here. Another project may use them."
        >
          <RuleList label="Rules for other servers" rules={otherRules} />
        </Section>
      )}
    </>
  );
}

function Place({ view }: { view: McpView }): VNode {
  const [, name, tab] = route.value;
  if (name === undefined) return <ServerList view={view} />;
  if (name === "new" && !tab) return <NewServer view={view} />;
  return <Server key={name} view={view} name={name} tab={tab} />;
}

export function McpServers(): VNode {
  const enable = <Button onClick={() => act("switchPlugin", { id: "mcp", on: true })}>Enable the plugin</Button>;
  const off = (
    <Empty icon="server" title="MCP is off" actions={enable}>
      The plugin mcp is not loaded, so no server is used.
    </Empty>
  );
  return <Loaded read={useRead("mcpServers")}>{(view) => (view ? <Place view={view} /> : off)}</Loaded>;
}
