// What is installed, and what the user can do with each item.
import { dirname } from "node:path";
import type { PluginStatus } from "#kernel/contracts/kernel";
import type { Marketplace } from "#kernel/contracts/marketplace";
import type { InstalledItem } from "#kernel/contracts/marketplace-browser";
import type { PluginInstaller } from "#kernel/contracts/plugin-installer";
import type { PluginSources } from "#kernel/contracts/plugin-sources";
import { disablingPattern, type Skill } from "#kernel/contracts/skills";
import { skillKey } from "../place.ts";
import { pluginKey, shortSource } from "./offers.ts";

function allowed(verbs: Partial<Record<InstalledItem["can"][number], unknown>>): InstalledItem["can"] {
  return (Object.keys(verbs) as InstalledItem["can"]).filter((verb) => verbs[verb]);
}

function whyUnmanaged({ source, path, plugin, folders }: Skill): string {
  if (folders) return `This skill is part of the plugin ${plugin}, and is updated or removed with it.`;
  return source === "built-in"
    ? "This skill is part of SleepyCode, so it cannot be removed."
    : `This skill is in ${dirname(path)}. SleepyCode only reads that folder, so it cannot update or remove the skill.`;
}

export function itemOfSkill(skill: Skill, market: Marketplace): InstalledItem {
  const { name, description, source, path, disabledBy } = skill;
  const [isManaged, origin, pattern] = [market.manages?.(skill), market.originOf(path), disablingPattern(skill)];
  return {
    kind: "skill",
    key: origin && skillKey(origin),
    name,
    description,
    layer: source,
    path,
    from: origin && shortSource(origin.source),
    plugin: skill.folders && skill.plugin,
    state: disabledBy ? "disabled" : "enabled",
    notes: [
      ...(isManaged ? [] : [whyUnmanaged(skill)]),
      ...(pattern ? [`The pattern "${pattern}" in the "disabledSkills" setting disables it.`] : []),
    ],
    can: allowed({
      use: !disabledBy && skill["user-invocable"] !== false,
      update: isManaged && origin,
      enable: disabledBy && !pattern,
      disable: !disabledBy,
      remove: isManaged,
    }),
  };
}

/** Commands name a plugin by its id, which selects the one with the highest priority. */
export const ownPlugins = (plugins: PluginStatus[]): PluginStatus[] => [
  ...new Map(plugins.filter(({ source }) => source !== "built-in").map((plugin) => [plugin.id, plugin])).values(),
];

export async function itemOfPlugin(
  plugin: PluginStatus,
  installer: PluginInstaller | undefined,
  sources: PluginSources,
): Promise<InstalledItem> {
  const { id, description, source, path, state, reason, manifest } = plugin;
  const origin = installer?.originOf(plugin)?.source;
  // This fails if its marketplace has been removed.
  const shared = origin && (await sources.shareable(origin).catch(() => undefined));
  const isDisabled = state === "disabled";
  return {
    kind: "plugin",
    // A bundle of another project can still be installed for this one.
    key: shared && state !== "other-project" ? pluginKey(shared) : undefined,
    name: id,
    description,
    layer: manifest?.bundle?.projects && state !== "other-project" ? "workspace" : source,
    path,
    from: origin && shortSource(origin),
    isNative: !manifest?.bundle,
    hasServers: Boolean(manifest?.contributes?.mcpServers?.length),
    state: isDisabled ? "disabled" : state === "ready" || state === "active" ? "enabled" : "not-loaded",
    notes: [
      ...(reason && !isDisabled ? [reason] : []),
      ...(origin && !shared ? ["Its marketplace is no longer available, so it gets no updates."] : []),
    ],
    can: installer ? allowed({ update: shared, enable: isDisabled, disable: !isDisabled, remove: true }) : [],
  };
}
