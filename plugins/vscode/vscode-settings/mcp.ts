import type { Row } from "#kernel/contracts/editor-kit";
import { MCP, type McpStatus } from "#kernel/contracts/mcp";
import type { Section } from "./section.ts";
import { toolRow } from "./tools.ts";

const ICONS: Record<McpStatus["state"], Pick<Row, "icon" | "tone">> = {
  idle: { icon: "circle-large-outline" },
  connecting: { icon: "sync~spin", tone: "busy" },
  connected: { icon: "pass", tone: "good" },
  "needs-login": { icon: "key", tone: "warning" },
  failed: { icon: "error", tone: "error" },
  disabled: { icon: "circle-slash", tone: "muted" },
};

export const serverRows: Section = async (section) => {
  const { workspace, kit } = section;
  const mcp = await workspace.find(MCP);
  if (!mcp) return { description: "off" };
  const { items, problems } = await mcp.list();
  const connect = (): Promise<unknown> => mcp.list({ connect: true });
  const rows = items.map(({ name, description, path, state, error, tools }): Row => ({
    label: name,
    description: [state.replace("-", " "), error || (tools && kit.count(tools.length, "tool"))]
      .filter(Boolean)
      .join(" · "),
    tooltip: [description, error, path].filter(Boolean).join("\n"),
    ...ICONS[state],
    verbs: {
      connect: (state === "idle" || state === "failed") && connect,
      signIn: state === "needs-login" && (() => kit.perform("mcp", "login", name)),
      source: () => kit.openFile(path),
      remove: async () =>
        (await kit.confirm(`Remove the server "${name}"?`, path)) && kit.perform("mcp", "remove", name),
    },
    children: tools?.map((tool) => toolRow(section, tool)),
  }));
  const connected = items.filter(({ state }) => state === "connected").length;
  return {
    description: items.length ? `${connected} of ${items.length} connected` : undefined,
    children: [
      ...kit.problemRows(problems),
      ...rows,
      { label: "Add a server…", icon: "add", open: () => kit.perform("mcp", "add") },
    ],
  };
};
