// What a server's card and its own place both show.
import type { VNode } from "preact";
import { Button, Switch } from "#ui/button.tsx";
import { SOURCE_LABELS } from "#ui/format.ts";
import { Badge } from "#ui/layout.tsx";
import { navigate } from "#ui/route.ts";
import type { ServerView } from "../mcp.ts";
import { act } from "./page.ts";

const STATES: Record<ServerView["state"], VNode> = {
  idle: <Badge title="It starts when the agent first needs it">Not connected</Badge>,
  connecting: <Badge tone="busy">Connecting…</Badge>,
  connected: <Badge tone="good">Connected</Badge>,
  "needs-login": <Badge tone="warning">Needs sign-in</Badge>,
  failed: <Badge tone="error">Failed</Badge>,
  disabled: <Badge>Disabled</Badge>,
};

export const ALL_SERVERS = { label: "All servers", to: ["mcp"] };

/** With its tab, so that a server which is called "new" can be opened too. */
export const openServer = (name: string, tab = "tools"): void => navigate("mcp", name, tab);

export function ServerBadges({ server: { source, state } }: { server: ServerView }): VNode {
  return (
    <>
      <Badge>{SOURCE_LABELS[source]}</Badge>
      {STATES[state]}
    </>
  );
}

export function ConnectButton({ server: { name, state } }: { server: ServerView }): VNode | null {
  if (state === "connected" || state === "disabled") return null;
  return state === "needs-login" ? (
    <Button icon="key" label={`Sign in to ${name}`} onClick={() => act("signInToServer", name)}>
      Sign in
    </Button>
  ) : (
    <Button icon="plug" label={`Connect to ${name}`} onClick={() => act("connectServer", name)}>
      Connect
    </Button>
  );
}

export function EnabledSwitch({ server: { name, entry, isEditable } }: { server: ServerView }): VNode | null {
  const change = (on: boolean): Promise<void> => act("changeServer", { name, changes: { enabled: on ? null : false } });
  return isEditable ? <Switch label={`Enable ${name}`} checked={entry.enabled !== false} onChange={change} /> : null;
}
