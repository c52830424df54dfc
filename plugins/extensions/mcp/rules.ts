// The permission rules for a server's tools. They go by its name, so they hold for every server that has that name.
import { existsSync } from "node:fs";
import { isRecord } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { MCP_SERVERS } from "#kernel/contracts/mcp";
import { type SavedIn, savedValue } from "#kernel/contracts/setting-sources";
import { definitionsOf } from "./definitions.ts";
import { textsIn } from "./fields.ts";
import { prefixOf } from "./names.ts";

/** Every entry of a `permissions` value that names one server. */
export function serverRules(permissions: unknown): string[] {
  const rules = isRecord(permissions) ? Object.values(permissions).flatMap(textsIn) : [];
  return [...new Set(rules.map((rule) => rule.trim()).filter((rule) => /^mcp__[^*]+__/i.test(rule)))];
}

export const isRuleOf = (rule: string, server: string): boolean =>
  rule.toLowerCase().startsWith(prefixOf(server).toLowerCase());

/** `mcp__a__*` also covers the tools of a server that is called `a__b`. */
function mayCover(rule: string, server: string): boolean {
  return isRuleOf(rule, server) || prefixOf(server).toLowerCase().startsWith(rule.toLowerCase().replace(/\*.*/s, ""));
}

/** Also the servers that wait for trust, and those of plugins that are not loaded. Fails if a file has an error. */
async function namesIn(workspace: Workspace, host: Host): Promise<string[]> {
  const { definitions, problems } = await definitionsOf(workspace, host, workspace);
  if (problems.some(({ severity }) => severity === "error")) throw new Error("A server could not be read.");
  const waiting = (await workspace.trust.review()).flatMap(({ adds }) => adds);
  return [
    ...definitions.map(({ server }) => server.name),
    ...waiting.flatMap(({ point, data }) => (point === MCP_SERVERS ? String(data.name) : [])),
    ...workspace
      .plugins()
      .flatMap(({ id, manifest }) =>
        (manifest?.contributes?.mcpServers ?? []).flatMap(({ name }) => [name, `${id}:${name}`]),
      ),
  ];
}

/** The user's rules hold in every folder, and only a trusted one can start a server of its own. */
async function namesInOtherFolders(host: Host, { configRoot }: Workspace): Promise<string[]> {
  const names: string[] = [];
  for (const folder of host.trustedFolders().filter((each) => each !== configRoot && existsSync(each))) {
    const other = await host.openWorkspace(folder);
    names.push(...(await namesIn(other, host).finally(() => other.dispose())));
  }
  return names;
}

/** A project's rules may be meant for a teammate's own server, so they go only with a server of that project. */
export async function forgetRules(
  servers: string[],
  source: SavedIn,
  host: Host,
  workspace: Workspace,
): Promise<string[]> {
  const [removed, kept] = [new Set<string>(), new Set<string>()];
  for (const where of new Set<SavedIn>(["user", source])) {
    const lists = savedValue("permissions", where, workspace.settings);
    const rules = serverRules(lists).filter((rule) => servers.some((name) => isRuleOf(rule, name)));
    if (!rules.length || !isRecord(lists)) continue;
    const searches = [namesIn(workspace, host), ...(where === "user" ? [namesInOtherFolders(host, workspace)] : [])];
    // A server that cannot be read may have any name.
    const remaining = (await Promise.all(searches.map((names) => names.catch(() => servers)))).flat();
    const unused = rules.filter((rule) => !remaining.some((name) => mayCover(rule, name)));
    for (const rule of rules) (unused.includes(rule) ? removed : kept).add(rule);
    if (!unused.length) continue;
    const rest = Object.entries(lists).flatMap(([list, entries]) => {
      const left = textsIn(entries).filter((rule) => !unused.includes(rule.trim()));
      // In a project, an empty list of allowed tools still replaces the user's.
      return left.length || (where === "workspace" && list === "allow") ? [[list, left]] : [];
    });
    await workspace.saveSetting("permissions", rest.length ? Object.fromEntries(rest) : undefined, where);
  }
  return [
    ...(removed.size ? [`These permission rules were removed too: ${[...removed].join(", ")}.`] : []),
    ...(kept.size
      ? [`These permission rules stay, because another server may have the same name: ${[...kept].join(", ")}.`]
      : []),
  ];
}
