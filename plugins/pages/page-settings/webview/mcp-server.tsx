import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { openFile } from "#ui/calls.ts";
import { Header, Tabs } from "#ui/layout.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, FileButton, Problems } from "#ui/states.tsx";
import type { McpView, ServerView } from "../mcp.ts";
import { ServerForm, ServerValues } from "./mcp-form.tsx";
import { ALL_SERVERS, ConnectButton, EnabledSwitch, openServer, ServerBadges } from "./mcp-parts.tsx";
import { ServerTools } from "./mcp-tools.tsx";
import { act } from "./page.ts";

function Origin({ server: { path, plugin, replaces } }: { server: ServerView }): VNode {
  const ofPlugin = (
    <Button kind="link" onClick={() => navigate("plugins", "file", path)}>
      the plugin {plugin}
    </Button>
  );
  return (
    <>
      From {plugin ? ofPlugin : <FileButton path={path} />}.
      {replaces.map((other) => (
        <span key={other}>
          {" "}
          It replaces the server with this name in <FileButton path={other} />.
        </span>
      ))}
    </>
  );
}

export function Server({ view, name, tab }: { view: McpView; name: string; tab?: string }): VNode {
  const server = view.servers.find((each) => each.name === name);
  if (!server)
    return (
      <>
        <Header nested title={name} back={ALL_SERVERS} />
        <Problems problems={view.problems} />
        <Empty icon="server" title="This server is not loaded">
          It was removed, or its file has a mistake or is not trusted.
        </Empty>
      </>
    );
  const { path, state, error, plugin, hasInputs, isEditable, isRemovable, tools } = server;
  const current = tab === "configuration" ? tab : "tools";
  const tabs = [
    { id: "tools", label: "Tools", count: tools?.length },
    { id: "configuration", label: "Configuration" },
  ];
  const configuration = isEditable ? <ServerForm view={view} server={server} /> : <ServerValues server={server} />;
  return (
    <>
      <Header
        nested
        title={name}
        back={ALL_SERVERS}
        badges={<ServerBadges server={server} />}
        description={<Origin server={server} />}
      >
        <ConnectButton server={server} />
        {hasInputs && state !== "needs-login" && state !== "disabled" && (
          <Button icon="key" onClick={() => act("signInToServer", name)}>
            Change stored values
          </Button>
        )}
        {!plugin && (
          <Button icon="go-to-file" onClick={() => openFile({ path })}>
            Open file
          </Button>
        )}
        {isRemovable && (
          <Button icon="trash" onClick={async () => (await act("removeServer", name)) && navigate("mcp")}>
            Remove
          </Button>
        )}
        <EnabledSwitch server={server} />
      </Header>
      {error && <Banner tone={state === "failed" ? "error" : "warning"}>{error}</Banner>}
      <Problems problems={view.problems.filter((problem) => problem.path === path)} />
      <Tabs chips label="Show" tabs={tabs} current={current} onSelect={(id) => openServer(name, id)} />
      {current === "tools" ? <ServerTools server={server} /> : configuration}
    </>
  );
}
