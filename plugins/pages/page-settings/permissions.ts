import { basename } from "node:path";
import { spelledOut } from "#kernel/api";
import { MODE_CHOICES } from "#kernel/contracts/approval-modes";
import type { Finding } from "#kernel/contracts/commands";
import type { PageAct, PageRead } from "#kernel/contracts/pages";
import { type ListedRule, PERMISSION_RULES, type SettingRule, settingRules } from "#kernel/contracts/permission-rules";
import { layerName, layersWith } from "#kernel/contracts/setting-sources";
import type { Settings } from "#kernel/contracts/settings";
import { SANDBOX } from "#kernel/contracts/shell";

export interface Permissions {
  project: string;
  /** An open chat whose mode differs from that of new chats. */
  chat?: { thread: string; mode: string };
  /** Absent if the plugin that stores them is disabled. */
  remembered?: ListedRule[];
  fromSettings: (SettingRule & { source: string })[];
}

/** One entry for each list and layer. A value that several layers have is given to the lowest. */
function rulesBySource(settings: Settings): Permissions["fromSettings"] {
  return settingRules((key) => settings.get(key)).flatMap((rule) => {
    const [name = ""] = rule.key.split(".");
    const left = new Set(rule.values);
    return layersWith(name, settings)
      .toReversed()
      .flatMap((layer) => {
        const own = settingRules((key) => layer.values[key]).find(({ key }) => key === rule.key);
        const values = own?.values.filter((value) => left.delete(value)).map(spelledOut) ?? [];
        return values.length ? { ...rule, values, source: layerName(layer, name, settings) } : [];
      });
  });
}

export async function permissions(_: undefined, { workspace, client, command }: PageRead): Promise<Permissions> {
  const chats = client
    .shownSessions()
    .map((each) => ({ thread: each.thread.id, mode: String(each.setting("approvalMode")) }));
  return {
    project: basename(workspace.configRoot),
    chat: chats.find(({ mode }) => mode !== workspace.settings.get("approvalMode")),
    remembered: (await workspace.find(PERMISSION_RULES)) && (await command(["permissions list"])).json.items,
    fromSettings: rulesBySource(workspace.settings),
  };
}

/** It starts a process, so the page reads it again only when its input, the settings that it depends on, has changed. */
export async function sandbox(
  _settings: unknown[],
  { workspace }: PageRead,
): Promise<Pick<Finding, "status" | "detail">> {
  const finding = await (await workspace.find(SANDBOX))?.health?.(workspace.settings);
  return finding ?? { status: "skipped", detail: "Commands do not run in the sandbox." };
}

export async function chooseChatMode(thread: string, { client, dialogs }: PageAct): Promise<void> {
  const approvalMode = await dialogs.pick("Choose the approval mode of the open chat", MODE_CHOICES);
  if (approvalMode)
    client
      .shownSessions()
      .find((each) => each.thread.id === thread)
      ?.choose({ approvalMode });
}

export async function removeRule(id: string, { workspace }: PageAct): Promise<void> {
  const rules = await workspace.find(PERMISSION_RULES);
  rules?.remove(rules.list().filter((rule) => rule.id === id));
}
