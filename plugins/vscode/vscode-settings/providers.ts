import type { Row } from "#kernel/contracts/editor-kit";
import { MODELS } from "#kernel/contracts/models";
import type { Section } from "./section.ts";

export const providerRows: Section = async ({ workspace, kit }) => {
  const connected = await (await workspace.get(MODELS)).connected();
  const connect = (): Promise<unknown> => kit.perform("login");
  const rows = connected.map((name): Row => ({
    label: name,
    description: "connected",
    icon: "pass",
    tone: "good",
    verbs: { disconnect: () => kit.perform("logout", name) },
  }));
  const model: Row = {
    label: "Default model",
    description: workspace.settings.get("model") ?? "the provider's default",
    icon: "sparkle",
    open: () => kit.perform("model", "--default"),
  };
  return {
    description: connected.join(", ") || "none connected",
    expanded: !connected.length,
    children: [
      ...rows,
      ...(connected.length ? [model] : []),
      { label: "Connect a model…", icon: "add", open: connect },
    ],
  };
};
