import type { PluginContext } from "#kernel/api";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Workspace } from "#kernel/contracts/kernel";
import { MCP } from "#kernel/contracts/mcp";
import { PAGE_LIST } from "#kernel/contracts/pages";
import { PERMISSION_RULES } from "#kernel/contracts/permission-rules";
import { SECRETS } from "#kernel/contracts/secrets";
import type { Undo } from "#kernel/contracts/tokens";
import { mcpActs, mcpReads } from "./mcp.ts";
import { chooseChatMode, permissions, removeRule, sandbox } from "./permissions.ts";
import { pluginActs, pluginReads } from "./plugins.ts";
import { profiles, setProfileCommand } from "./profiles.ts";
import { checkedProvider, checkProvider, chooseModel, connect, disconnect, providers } from "./providers.ts";
import { openMemory, openSettingsFile, problems, saveSetting, settings } from "./settings.ts";
import { saveToolRule, tools } from "./tools.ts";

const reads = {
  settings,
  problems,
  providers,
  checkedProvider,
  permissions,
  sandbox,
  tools,
  profiles,
  ...mcpReads,
  ...pluginReads,
};
const acts = {
  saveSetting,
  openSettingsFile,
  openMemory,
  connect,
  disconnect,
  checkProvider,
  chooseModel,
  chooseChatMode,
  removeRule,
  saveToolRule,
  setProfileCommand,
  ...mcpActs,
  ...pluginActs,
};

export type SettingsPage = { reads: typeof reads; acts: typeof acts };

/** Terminals and tasks also sign in, and add and use rules. A run starts MCP servers. */
async function watch(workspace: Workspace, changed: () => void): Promise<Undo> {
  const stores = [await workspace.find(SECRETS), await workspace.find(PERMISSION_RULES)];
  const paths = stores.flatMap((store) => store?.watchedPaths?.() ?? []);
  const [files, servers] = [await workspace.find(LIVE_RELOAD), await workspace.find(MCP)];
  const undos = [files?.watch(paths, changed), servers?.onChange(changed)];
  return () => undos.forEach((undo) => undo?.());
}

export function activate(context: PluginContext): void {
  context.bind(PAGE_LIST, "settings", { reads, acts, watch });
}
