import type { Destination } from "./destination.ts";
import { isMap, type Values } from "./plan.ts";

const TYPES = new Set<unknown>([undefined, "stdio", "http", "sse"]);
const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|(?<![a-z])(pat|pwd|dsn)(?![a-z])/i;
/** A password in an address, or a parameter or option that names a secret. */
const HOLDS_SECRET = /:\/\/[^/@\s]*:[^/@\s]+@|(key|token|secret|password|authorization)[=:]\s*\S/i;

/** Credentials that stand in the source as plain text go to the secret store. */
export async function importServers(to: Destination, source: string, servers: unknown): Promise<void> {
  const { plan } = to.around;
  for (const [name, server] of Object.entries(plan.map(source, "mcpServers", servers))) {
    const { type, command, args, cwd, env, url, headers, ...rest } = isMap(server) ? server : {};
    const reason =
      whyNot(type, command, url) ?? ((rest.disabled === true || rest.enabled === false) && "It is turned off.");
    if (reason) {
      plan.leftOut.push({ source, name: `MCP server ${name}`, reason });
      continue;
    }
    const secrets = new Map<string, string>();
    const guarded = (key: string, value: string, label = key): string => {
      if (value.includes("${") || !value || !(SECRET_NAME.test(label) || HOLDS_SECRET.test(value))) return value;
      const id = key.replace(/\W/g, "_");
      secrets.set(id, value);
      return `\${input:${id}}`;
    };
    const guardedMap = (key: string, values: unknown): Values =>
      Object.fromEntries(
        Object.entries(plan.map(source, `${name}.${key}`, values)).map(([each, value]) => [
          each,
          guarded(each, String(value)),
        ]),
      );
    const words = [args ?? []].flat().map(String);
    const entry =
      typeof url === "string"
        ? { type, url: guarded("url", url), headers: guardedMap("headers", headers) }
        : {
            command,
            args: words.map((word, index) =>
              guarded(`arg${index}`, word, /^--?[\w-]+$/.exec(words[index - 1] ?? "")?.[0] ?? ""),
            ),
            cwd,
            env: guardedMap("env", env),
          };
    const given = Object.entries(entry).filter(([, value]) => value && Object.keys(value).length);
    await to.addServer(source, name, Object.fromEntries(given), secrets);
    plan.leaveKeys(source, rest, `mcpServers.${name}.`);
  }
}

function whyNot(type: unknown, command: unknown, url: unknown): string | undefined {
  if (!TYPES.has(type)) return `The transport ${JSON.stringify(type)} is not supported.`;
  return typeof (url ?? command) === "string" ? undefined : 'It has no "command" or "url".';
}
