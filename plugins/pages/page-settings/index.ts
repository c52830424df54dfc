import type { PluginContext } from "#kernel/api";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Workspace } from "#kernel/contracts/kernel";
import { PAGE_LIST } from "#kernel/contracts/pages";
import { PERMISSION_RULES } from "#kernel/contracts/permission-rules";
import { SECRETS } from "#kernel/contracts/secrets";
import type { Undo } from "#kernel/contracts/tokens";
import { chooseChatMode, permissions, removeRule, sandbox } from "./permissions.ts";
import { profiles, setProfileCommand } from "./profiles.ts";
import { checkedProvider, checkProvider, chooseModel, connect, disconnect, providers } from "./providers.ts";
import { openMemory, openSettingsFile, problems, saveSetting, settings } from "./settings.ts";
import { saveToolRule, tools } from "./tools.ts";

const reads = { settings, problems, providers, checkedProvider, permissions, sandbox, tools, profiles };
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
};

export type SettingsPage = { reads: typeof reads; acts: typeof acts };

/** Terminals and tasks also sign in, and add and use rules. */
async function watch(workspace: Workspace, changed: () => void): Promise<Undo | undefined> {
  const stores = [await workspace.find(SECRETS), await workspace.find(PERMISSION_RULES)];
  const paths = stores.flatMap((store) => store?.watchedPaths?.() ?? []);
  return (await workspace.find(LIVE_RELOAD))?.watch(paths, changed);
}

export function activate(context: PluginContext): void {
  context.bind(PAGE_LIST, "settings", { reads, acts, watch });
}
