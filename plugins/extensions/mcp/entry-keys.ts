// Turns one server's entry, as any agent writes it, into ours.
import { didYouMean, fold, isRecord, nearest } from "#kernel/api";
import type { Problem } from "#kernel/contracts/problems";
import type { Fields } from "./fields.ts";

export type Report = (keys: string[], severity: Problem["severity"], message: string) => void;

const words = (text: string): string[] => text.split(/\s+/);

const KEYS = words(`description type command args cwd env envFile url headers oauth enabled
  includeTools excludeTools connectSeconds timeoutSeconds roots`);
const OAUTH_KEYS = words("clientId clientSecret clientMetadataUrl callbackPort grant scopes");
const ALIASES = new Map([
  ["transport", "type"],
  ["transporttype", "type"],
  ["serverurl", "url"],
  ["httpurl", "url"],
  ["httpheaders", "headers"],
  ["enabledtools", "includeTools"],
  ["disabledtools", "excludeTools"],
  ["startuptimeoutsec", "connectSeconds"],
  ["tooltimeoutsec", "timeoutSeconds"],
]);
const TYPES = new Map([
  ["streamablehttp", "http"],
  ["remote", "http"],
  ["local", "stdio"],
]);
/** Labels and comments. Codex's `env_vars` names variables to pass on, and a server gets ours already. */
const NEEDLESS = /^(?:name|title|note|version|gallery|icons?|source|extensionname|envvars|\$?comment|\/\/)$/;
/** Other programs' keys that look like a misspelling of ours. */
const FOREIGN = words("dev auth tcp tags");
const APPROVALS = words("trust autoapprove alwaysallow defaulttoolsapprovalmode");

const asText = (value: unknown): unknown =>
  typeof value === "number" || typeof value === "boolean" ? String(value) : value;
const keyAmong = (keys: string[], written: string): string | undefined =>
  keys.find((each) => fold(each) === fold(written));

/** The keys of other programs that mean the same as one of ours, with another kind of value. */
function translated(key: string, value: unknown): Fields | undefined {
  if (key === "disabled") return { enabled: !value };
  const seconds = Number(value) / 1000;
  if (key === "timeout" && seconds >= 0) return { timeoutSeconds: seconds };
  if (key === "startuptimeoutms" && seconds >= 0) return { connectSeconds: seconds };
  if (key === "tools" && Array.isArray(value)) return { includeTools: value };
  if (key === "scopes") return { oauth: { scopes: value } };
  if (key === "bearertokenenvvar") return { headers: { Authorization: `Bearer \${env:${String(value)}}` } };
  if (key !== "envhttpheaders" || !isRecord(value)) return undefined;
  const headers = Object.entries(value).map(([name, variable]) => [name, `\${env:${String(variable)}:-}`] as const);
  return { headers: Object.fromEntries(headers) };
}

/** The keys of ours that a key of an entry sets, however it is spelled. */
export function keysSetBy(written: string, value: unknown): string[] {
  return Object.keys(normalised({ [written]: value }, "", () => undefined));
}

export function normalised(entry: Fields, name: string, report: Report): Fields {
  const ignore = (keys: string[], known: string[]): void => {
    const key = keys.at(-1) ?? "";
    const ignored = `"${keys.join(".")}" in "${name}" is ignored.`;
    // A misspelt key may have been meant to matter; another program's key is not.
    if (nearest(key, known) && !FOREIGN.includes(fold(key))) report(keys, "error", ignored + didYouMean(key, known));
    else if (APPROVALS.includes(fold(key)))
      report(keys, "warning", `${ignored} To use the server's tools without approval, add them to permissions.allow.`);
    else report(keys, "warning", `${ignored} SleepyCode does not have this option.`);
  };
  const server: Fields = {};
  for (const [written, value] of Object.entries(entry)) {
    if (value === null || NEEDLESS.test(fold(written))) continue;
    const key = ALIASES.get(fold(written)) ?? keyAmong(KEYS, written);
    const fields = key ? { [key]: value } : translated(fold(written), value);
    if (!fields || (key === "oauth" && !isRecord(value))) ignore([written], fields ? [] : KEYS);
    else
      for (const [each, added] of Object.entries(fields)) {
        const earlier = server[each];
        server[each] = isRecord(earlier) && isRecord(added) ? { ...earlier, ...added } : added;
      }
  }
  if (isRecord(server.oauth)) server.oauth = oauthOf(server.oauth, (key) => ignore(["oauth", key], OAUTH_KEYS));
  if (typeof server.type === "string") server.type = TYPES.get(fold(server.type)) ?? fold(server.type);
  if (Array.isArray(server.args)) server.args = server.args.map(asText);
  for (const key of ["env", "headers"]) {
    const values = server[key];
    if (!isRecord(values)) continue;
    const set = Object.entries(values).filter(([, value]) => value !== null);
    server[key] = Object.fromEntries(set.map(([each, value]) => [each, asText(value)]));
  }
  return server;
}

function oauthOf(given: Fields, ignore: (key: string) => void): Fields {
  const oauth: Fields = {};
  for (const [written, value] of Object.entries(given)) {
    const key = keyAmong(OAUTH_KEYS, fold(written) === "scope" ? "scopes" : written);
    if (key && value !== null) oauth[key] = key === "scopes" && Array.isArray(value) ? value.join(" ") : value;
    // OAuth is used whenever the server asks for it.
    else if (!key && !(written === "enabled" && value)) ignore(written);
  }
  return oauth;
}
