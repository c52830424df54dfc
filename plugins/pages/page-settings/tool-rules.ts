// One tool's entry in the `permissions` setting.
import { matchesAny, Queue } from "#kernel/api";
import type { PageRead } from "#kernel/contracts/pages";
import { layerName, layersWith, savedValue } from "#kernel/contracts/setting-sources";
import type { Settings } from "#kernel/contracts/settings";
import { requireReadableFile } from "#kernel/contracts/readable-settings";

/** Highest priority first, as the policy reads them. */
const RULES = ["deny", "ask", "allow"] as const;

/** A tool with no rule follows the approval mode. */
export type ToolRule = (typeof RULES)[number];
type Lists = Partial<Record<ToolRule, string[]>>;

export interface ToolRuleState {
  /** The rule that names this tool in the user's settings. */
  own?: ToolRule;
  /** The rule that applies. */
  effective?: ToolRule;
  /** If they differ, a sentence that says why. */
  override?: string;
}

const EFFECTS: Record<ToolRule, string> = { deny: "never runs", ask: "always asks", allow: "runs without asking" };
const ownLists = (settings: Settings): Lists => savedValue("permissions", "user", settings) ?? {};

export function toolRuleOf(tool: string, settings: Settings): ToolRuleState {
  const own = RULES.find((rule) => ownLists(settings)[rule]?.some((name) => name.trim() === tool));
  const matchIn = (names: unknown): string | undefined =>
    (names as string[] | undefined)?.find((name) => matchesAny([tool], [name]));
  const explain = (effect: string, key: string, list?: ToolRule): string | undefined => {
    // Restrictions add up, and a later layer may repeat those before it. Only the last list of allowed tools counts.
    const layers = layersWith(key, settings);
    for (const layer of list === "allow" ? layers : layers.toReversed()) {
      const entry = matchIn(list ? (layer.values[key] as Lists)[list] : layer.values[key]);
      const place = `${list ? `${key}.${list}` : key} in ${layerName(layer, key, settings)}`;
      if (entry) return `It ${effect}, because ${place} has "${entry}".`;
    }
    return undefined;
  };
  const disabled = explain(EFFECTS.deny, "disabledTools");
  if (disabled) return { own, effective: "deny", override: own === "deny" ? undefined : disabled };
  const effective = RULES.find((rule) => matchIn(settings.get("permissions")?.[rule]));
  if (effective === own) return { own, effective };
  if (effective) return { own, effective, override: explain(EFFECTS[effective], "permissions", effective) };
  return { own, override: "It follows the approval mode, because this project replaces your list of allowed tools." };
}

/** Each change starts from the lists that the one before it saved. */
const changes = new Queue();

/** Saves in the user's settings. With no `rule`, the tool follows the approval mode. */
export function setToolRule(
  { host, workspace }: Pick<PageRead, "host" | "workspace">,
  tool: string,
  rule: ToolRule | undefined,
): Promise<void> {
  return changes.run(async () => {
    await host.reload();
    requireReadableFile("user", host.settings);
    const own = ownLists(host.settings);
    const lists = RULES.flatMap((list) => {
      const names = [...(own[list] ?? []).filter((name) => name.trim() !== tool), ...(list === rule ? [tool] : [])];
      return names.length ? [[list, names]] : [];
    });
    await host.saveSetting("permissions", lists.length ? Object.fromEntries(lists) : undefined);
    await workspace.reload();
  });
}
