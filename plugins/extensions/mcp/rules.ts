// The permission rules for a server's tools. They go by its name, so they hold for every server that has that name.
import { isRecord } from "#kernel/api";
import type { Dialogs } from "#kernel/contracts/commands";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { MCP_SERVERS } from "#kernel/contracts/mcp";
import { inOtherFolders } from "#kernel/contracts/other-folders";
import { layerOf, type SavedIn, savedValue } from "#kernel/contracts/setting-sources";
import { definitionsOf } from "./definitions.ts";
import { textsIn } from "./fields.ts";
import { prefixOf } from "./names.ts";

interface SavedRule {
  list: string;
  rule: string;
}

const listed = (rules: SavedRule[]): string => rules.map(({ list, rule }) => `${rule} (${list})`).join(", ");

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

/** The rules of `servers` in one settings file, by whether another server may still need them. */
async function rulesOf(
  servers: string[],
  where: SavedIn,
  host: Host,
  workspace: Workspace,
): Promise<{ unused: string[]; shared: string[] }> {
  const lists = savedValue("permissions", where, workspace.settings);
  const rules = serverRules(lists).filter((rule) => servers.some((name) => isRuleOf(rule, name)));
  if (!rules.length) return { unused: [], shared: [] };
  const searches = [
    namesIn(workspace, host),
    // Only a trusted folder can start a server of its own.
    ...(where === "user" ? [inOtherFolders(host, workspace, (other) => namesIn(other, host))] : []),
  ];
  // A server that cannot be read may have any name.
  const remaining = (await Promise.all(searches.map((names) => names.catch(() => servers)))).flat();
  const shared = rules.filter((rule) => remaining.some((name) => mayCover(rule, name)));
  return { unused: rules.filter((rule) => !shared.includes(rule)), shared };
}

/** Each rule of one settings file, with the name of its list. */
function savedRules(where: SavedIn, { settings }: Workspace): SavedRule[] {
  const lists = savedValue("permissions", where, settings);
  return Object.entries(isRecord(lists) ? lists : {}).flatMap(([list, rules]) =>
    textsIn(rules).map((rule) => ({ list, rule: rule.trim() })),
  );
}

async function removeRules(gone: SavedRule[], where: SavedIn, workspace: Workspace): Promise<void> {
  // The file may have changed while the question was open.
  await workspace.reload();
  const lists = savedValue("permissions", where, workspace.settings);
  if (!isRecord(lists)) return;
  const rest = Object.entries(lists).flatMap(([list, entries]) => {
    const left = textsIn(entries).filter(
      (rule) => !gone.some((each) => each.list === list && each.rule === rule.trim()),
    );
    // In a project, an empty list of allowed tools still replaces the user's.
    return left.length || (where === "workspace" && list === "allow") ? [[list, left]] : [];
  });
  await workspace.saveSetting("permissions", rest.length ? Object.fromEntries(rest) : undefined, where);
}

/** A project's rules may be meant for a teammate's own server, so they go only with a server of that project. */
export async function forgetRules(
  servers: string[],
  source: SavedIn,
  { host, workspace, dialogs }: { host: Host; workspace: Workspace; dialogs: Dialogs },
): Promise<string[]> {
  const sentences: string[] = [];
  for (const where of new Set<SavedIn>(["user", source])) {
    const { unused, shared } = await rulesOf(servers, where, host, workspace);
    const file = layerOf(where, workspace.settings)?.path;
    const rules = savedRules(where, workspace).filter(({ rule }) => unused.includes(rule));
    // These protect the user if the server comes back, so only the user may give them up.
    const limits = rules.filter(({ list }) => list !== "allow");
    const agreed =
      !limits.length ||
      (await dialogs.confirm(
        "Also remove the rules that limit its tools?",
        `These rules are in ${file}: ${listed(limits)}.\nIf you keep them, they apply to the next server with this name.`,
      ));
    const gone = rules.filter((rule) => agreed || !limits.includes(rule));
    if (gone.length) {
      await removeRules(gone, where, workspace);
      sentences.push(`These permission rules were removed from ${file}: ${listed(gone)}.`);
    }
    if (!agreed) sentences.push(`These permission rules stay in ${file}: ${listed(limits)}.`);
    if (shared.length)
      sentences.push(
        `These permission rules stay, because another server may have the same name: ${shared.join(", ")}.`,
      );
  }
  return sentences;
}
