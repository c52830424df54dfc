// Where notifications go: an address in the user's settings, or a secret that the setting stands for.
import { isRecord, SleepyError } from "#kernel/api";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import { SECRETS } from "#kernel/contracts/secrets";

export const TARGET_NAMES = ["ntfy", "webhook"] as const;
export type TargetName = (typeof TARGET_NAMES)[number];

export interface Target {
  name: TargetName;
  /** Only its origin may be shown. */
  url: URL;
  token?: string;
}

export const LABELS: Record<TargetName, string> = { ntfy: "ntfy", webhook: "the webhook" };
/** In a setting, it takes the place of all but the origin. */
const SECRET_PATH = "/[secret]";
const SECRET_VERSION = 1;
const NTFY_TOPIC = /\/([\w-]{1,64})\/?$/;

const settingOf = (name: TargetName): string => `${name}Url`;
const secretOf = (name: TargetName): string => `notifications:${name}`;

function addressOf(name: TargetName, { settings }: Scope): string {
  return (name === "ntfy" ? settings.get("ntfyUrl") : settings.get("webhookUrl"))?.trim() ?? "";
}

export const targetsIn = (scope: Scope): TargetName[] => TARGET_NAMES.filter((name) => addressOf(name, scope));

function unusable(name: TargetName, problem: string): SleepyError {
  const actions = [{ label: "Enter the address", command: ["notifications", "add", name] }];
  return new SleepyError({ code: "config.notification-target", problem, actions });
}

/** No error quotes the address, because it may be a secret. */
export function parseTarget(name: TargetName, address: string, token?: string): Target {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw unusable(name, `The address of ${LABELS[name]} must start with https:// or http://.`);
  if (url.username || url.password)
    throw unusable(name, `The address of ${LABELS[name]} cannot contain a user name or a password. Use a token.`);
  if (name === "ntfy" && !NTFY_TOPIC.test(url.pathname))
    throw unusable(name, 'The address of ntfy must end with a topic: up to 64 letters, digits, "-" and "_".');
  if (token && !/^[!-~]+$/.test(token))
    throw unusable(name, "A token can contain only ASCII letters, digits and punctuation, with no spaces.");
  return { name, url, token };
}

/** ntfy takes JSON only at its root, with the topic in the body. */
export function splitTopic(url: URL): { root: URL; topic: string } {
  const root = new URL(url);
  root.pathname = url.pathname.replace(NTFY_TOPIC, "/");
  return { root, topic: NTFY_TOPIC.exec(url.pathname)?.[1] ?? "" };
}

export async function readTarget(name: TargetName, scope: Scope): Promise<Target> {
  const address = addressOf(name, scope);
  if (!address.endsWith(SECRET_PATH)) return parseTarget(name, address);
  const stored = parseSecret(await (await scope.get(SECRETS)).get(secretOf(name), { storedOnly: true }));
  const target = stored && parseTarget(name, stored.url, stored.token);
  // The setting must not name one server while the notifications go to another.
  if (target && target.url.origin + SECRET_PATH === address) return target;
  throw unusable(name, `No stored secret matches the "${settingOf(name)}" setting.`);
}

function parseSecret(text = ""): { url: string; token?: string } | undefined {
  try {
    const value: unknown = JSON.parse(text);
    if (!isRecord(value) || value.version !== SECRET_VERSION || typeof value.url !== "string") return undefined;
    return { url: value.url, token: typeof value.token === "string" ? value.token : undefined };
  } catch {
    return undefined;
  }
}

/** As one JSON value, because redaction also hides half of a secret, and half of a bare address is ordinary text. */
export async function saveTarget({ name, url, token }: Target, workspace: Workspace): Promise<void> {
  await (await workspace.get(SECRETS)).set(secretOf(name), JSON.stringify({ version: SECRET_VERSION, url, token }));
  await workspace.saveSetting(settingOf(name), url.origin + SECRET_PATH, "user");
}

export async function deleteTarget(name: TargetName, workspace: Workspace): Promise<void> {
  await workspace.saveSetting(settingOf(name), undefined, "user");
  await (await workspace.get(SECRETS)).delete(secretOf(name));
}
