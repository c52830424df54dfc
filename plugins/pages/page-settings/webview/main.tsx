import { mountPage } from "#ui/mount.tsx";
import "./settings.css";
import type { FunctionComponent, VNode } from "preact";
import { route } from "#ui/route.ts";
import { AllSettings } from "./all.tsx";
import { SettingsHeader } from "./header.tsx";
import { General } from "./general.tsx";
import { McpServers } from "./mcp.tsx";
import { Permissions } from "./permissions.tsx";
import { Plugins } from "./plugins.tsx";
import { Profiles } from "./profiles.tsx";
import { Providers } from "./providers.tsx";
import { Tools } from "./tools.tsx";

/** The first word of the route is a section's id. */
const SECTIONS: { id: string; label: string; Content: FunctionComponent }[] = [
  { id: "providers", label: "Providers", Content: Providers },
  { id: "general", label: "General", Content: General },
  { id: "permissions", label: "Permissions", Content: Permissions },
  { id: "tools", label: "Tools", Content: Tools },
  { id: "mcp", label: "MCP servers", Content: McpServers },
  { id: "profiles", label: "Profiles", Content: Profiles },
  { id: "plugins", label: "Plugins", Content: Plugins },
  { id: "all", label: "All settings", Content: AllSettings },
];

function Settings(): VNode {
  const { id = "providers", Content = Providers } = SECTIONS.find((each) => each.id === route.value[0]) ?? {};
  return (
    <>
      <SettingsHeader tabs={SECTIONS} current={id} />
      <Content />
    </>
  );
}

mountPage("settings", Settings);
