import { homedir } from "node:os";
import { basename, resolve, sep } from "node:path";
import { pluginVariables, readText } from "#kernel/api";
import type { PluginFolders } from "#kernel/contracts/kernel";
import type { McpServer } from "#kernel/contracts/mcp";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { type Definition, identityOf } from "./definitions.ts";
import { needsLogin } from "./needs-login.ts";
import { saveSecret } from "./plugin-secrets.ts";
import type { ServerContext } from "./server-context.ts";
import { SECRET_NAME, withhold } from "./withhold.ts";

const PLACEHOLDER = /\$\{([^{}]+)\}/g;

export function inputIds({ inputs: _inputs, ...server }: McpServer): string[] {
  if (server.literal) return [];
  return [...new Set([...JSON.stringify(server).matchAll(/\$\{input:([^{}]+)\}/g)].map(([, id = ""]) => id))];
}

export function inputKey(definition: Definition, id: string): string {
  return `${identityOf(definition)}-${id}`;
}

export function isPassword({ inputs }: McpServer, id: string): boolean {
  const input = inputs?.find((each) => each.id === id);
  return input ? Boolean(input.password) || SECRET_NAME.test(id) : true;
}

/** Stored secrets are blanked out of all output, so a plain value, such as a folder, is stored in quotes. */
export function storeInput(secrets: Secrets, definition: Definition, id: string, value: string): Promise<void> {
  const stored = isPassword(definition.server, id) ? value : JSON.stringify({ value });
  return saveSecret(secrets, definition, inputKey(definition, id), stored);
}

/** The server with its placeholders filled, and its env file read. */
export async function resolved(
  context: ServerContext,
  folders: PluginFolders | undefined = context.definition.plugin?.folders,
): Promise<McpServer> {
  const server = await filledIn(context, folders);
  for (const value of withhold(server).secrets.values()) context.secrets.add(value);
  return server;
}

async function filledIn(context: ServerContext, folders: PluginFolders | undefined): Promise<McpServer> {
  const { server, path } = context.definition;
  if (!path || server.literal) return server;
  const values = new Map<string, string>();
  const ofPlugin = folders ? pluginVariables(folders) : {};
  for (const [, name = ""] of JSON.stringify({ ...server, inputs: undefined }).matchAll(PLACEHOLDER))
    values.set(name, await valueOf(name, context, ofPlugin));
  for (const [name, value] of values)
    if (name.startsWith("input:") ? isPassword(server, name.slice("input:".length)) : SECRET_NAME.test(name))
      context.secrets.add(value);
  const filled = JSON.parse(
    JSON.stringify(server).replace(PLACEHOLDER, (whole, name: string) =>
      JSON.stringify(values.get(name) ?? whole).slice(1, -1),
    ),
  ) as McpServer;
  if (!filled.envFile) return filled;
  const { parse } = await import("dotenv");
  return { ...filled, env: { ...parse(readText(resolve(context.workspace.root, filled.envFile))), ...filled.env } };
}

async function valueOf(
  placeholder: string,
  { definition, host, workspace }: ServerContext,
  ofPlugin: Record<string, string>,
): Promise<string> {
  const secrets = await workspace.get(SECRETS);
  if (placeholder.startsWith("input:")) {
    const { server } = definition;
    const id = placeholder.slice("input:".length);
    const stored = await secrets.get(inputKey(definition, id), { storedOnly: true });
    const typed = stored?.startsWith('{"value":') ? (JSON.parse(stored) as { value: string }).value : stored;
    const value = typed ?? server.inputs?.find((input) => input.id === id)?.default;
    if (value === undefined) throw needsLogin(server.name, `needs a value for "${id}"`);
    return value;
  }
  const { root } = workspace;
  const fixed = new Map([
    ["workspaceFolder", root],
    ["workspaceFolderBasename", basename(root)],
    ["CLAUDE_PROJECT_DIR", root],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
    ...Object.entries(ofPlugin),
  ]);
  const [, name = "", fallback] = /^(?:env:)?(.*?)(?::-(.*))?$/s.exec(placeholder) ?? [];
  // Reading it as a secret has it blanked out of whatever the server echoes.
  const variable = SECRET_NAME.test(name) ? await secrets.get(name, { environmentOnly: true }) : host.env[name];
  const value = fixed.get(name) ?? (variable || fallback) ?? host.env[name];
  if (value === undefined) throw new Error(`The variable ${name} is not set. Set it, or write \${${name}:-default}.`);
  return value;
}
