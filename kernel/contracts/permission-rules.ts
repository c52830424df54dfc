import type { Token } from "./tokens.ts";
import type { ApprovalRequest, Offer } from "./tools.ts";

/** What the user allowed in an approval request, for this project. */
export interface PermissionRule {
  /** `read-only` allows all commands that only read the workspace. `host` and `path` widen the sandbox. */
  kind: "command" | "read-only" | "host" | "path";
  /** The first words of a command, a host or an absolute path. It is empty for `read-only`. */
  value: string;
  /** It was given for a sandboxed command, and covers no other. */
  sandboxed?: boolean;
}

export interface StoredRule extends PermissionRule {
  id: string;
  /** In epoch milliseconds. Adding a rule counts as its first use. */
  createdAt: number;
  lastUsedAt: number;
}

/** This user's rules for this project and its worktrees. They are stored in the SleepyCode home folder. */
export interface PermissionRules {
  /** As they are stored now, since another process may have changed them. The oldest is first. */
  list(): StoredRule[];
  add(rules: PermissionRule[]): Promise<void>;
  markUsed(rules: StoredRule[]): void;
  remove(rules: StoredRule[]): void;
  /** The folders that change when any process adds, uses or removes a rule. They need not exist. */
  watchedPaths?(): string[];
}

/** A stored rule as it is listed. `text` says what it allows, and `lastUsed` says when, such as `3 days ago`. */
export type ListedRule = StoredRule & { text: string; lastUsed: string };

export interface SettingRule {
  label: string;
  /** The setting, such as `permissions.deny`. */
  key: string;
  values: string[];
}

const RULE_SETTINGS = {
  trustedCommands: "Trusted commands",
  commandDenylist: "Denied commands",
  "permissions.allow": "Allowed tools",
  "permissions.ask": "Tools that always ask",
  "permissions.deny": "Denied tools",
  trustedHosts: "Trusted web hosts",
  hostDenylist: "Denied web hosts",
  sandboxHosts: "Sandbox hosts",
  sandboxWritable: "Writable in the sandbox",
};

/** The lists of rules in the settings that are not empty. */
export function settingRules(setting: (key: string) => unknown): SettingRule[] {
  return Object.entries(RULE_SETTINGS).flatMap(([key, label]) => {
    const [name = key, part] = key.split(".");
    const values = part ? (setting(name) as Record<string, unknown> | undefined)?.[part] : setting(name);
    return Array.isArray(values) && values.length ? { label, key, values: values.map(String) } : [];
  });
}

/** The offers that outlast this process, each with the option of the `approve` commands that takes it. */
export function storedOffers({ offers = [] }: Pick<ApprovalRequest, "offers">): (Offer & { option: string })[] {
  return offers
    .filter(({ id }) => id !== "window")
    .map((offer) => ({ ...offer, option: offer.id === "read-only" ? "--read-only" : "--always" }));
}

export const PERMISSION_RULES: Token<PermissionRules> = "permission-rules";

declare module "./commands.ts" {
  interface CommandJson {
    "permissions list": { items: ListedRule[]; problems: [] };
  }
}
