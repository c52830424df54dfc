// What a plugin's card and its own place both show.
import type { VNode } from "preact";
import { Button, Switch } from "#ui/button.tsx";
import { SOURCE_LABELS } from "#ui/format.ts";
import { Badge } from "#ui/layout.tsx";
import type { PluginView } from "../plugins.ts";
import { act } from "./page.ts";

const STATES: Partial<Record<PluginView["state"], VNode>> = {
  disabled: <Badge>Disabled</Badge>,
  replaced: <Badge>Replaced</Badge>,
  "other-host": <Badge>For another client</Badge>,
  "other-project": <Badge>For another project</Badge>,
  untrusted: <Badge tone="warning">Not trusted</Badge>,
  broken: <Badge tone="error">Broken</Badge>,
};

export const ALL_PLUGINS = { label: "All plugins", to: ["plugins"] };

export function PluginBadges({ plugin: { source, state } }: { plugin: PluginView }): VNode {
  return (
    <>
      <Badge>{SOURCE_LABELS[source]}</Badge>
      {STATES[state]}
    </>
  );
}

export function PluginSwitch({
  plugin: { id, path, state, isNeeded, isOutranked, hasManifest },
}: {
  plugin: PluginView;
}): VNode | null {
  if (state === "untrusted")
    return (
      <Button icon="workspace-trusted" label={`Review and trust ${id}`} onClick={() => act("trustPlugin", path)}>
        Review and trust
      </Button>
    );
  if (!hasManifest || (isOutranked && state !== "disabled")) return null;
  if (isNeeded && state !== "disabled")
    return (
      <Badge icon="lock" title="SleepyCode's pages need this plugin">
        Always on
      </Badge>
    );
  return (
    <Switch label={`Enable ${id}`} checked={state !== "disabled"} onChange={(on) => act("switchPlugin", { id, on })} />
  );
}
