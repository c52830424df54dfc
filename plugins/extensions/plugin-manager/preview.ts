// What a plugin says that it will do, for someone deciding whether to install it.
import { spelledOut } from "#kernel/api";
import { BUNDLE_FORMATS } from "#kernel/contracts/bundles";
import type { LanguageServer } from "#kernel/contracts/generated/language-server";
import type { Hook } from "#kernel/contracts/hooks";
import type { Manifest, PluginStatus, Workspace } from "#kernel/contracts/kernel";
import { MCP, type McpServer } from "#kernel/contracts/mcp";
import type { PluginFacts } from "#kernel/contracts/plugin-installer";
import type { PluginOrigin } from "#kernel/contracts/plugin-sources";

const POINT_WORDS: Record<string, string> = {
  mcpServers: "MCP servers",
  languageServers: "language servers",
  instructions: "instructions for every prompt",
  policySettings: "restrictions",
};
/** These are the plugin's or the workspace's folders, not the user's own variables. */
const OWN_VARIABLE = /^(?:(?:CLAUDE_)?PLUGIN_(?:ROOT|DATA)|CLAUDE_PROJECT_DIR|workspaceFolder\w*|pathSeparator)$/;

export const wordsFor = (point: string): string => POINT_WORDS[point] ?? point;

/** An author's text must not be able to add a line of its own to the preview. */
export const oneLine = (text: string): string => spelledOut(text).replaceAll("\n", "\\n");

export function section(heading: string, lines: string[]): string[] {
  return lines.length ? ["", heading, ...lines.map((line) => `  ${line}`)] : [];
}

function itemsOf<Data>({ contributes }: Manifest, point: string): Data[] {
  return (contributes?.[point] ?? []) as Data[];
}

const commandLine = (words: string[]): string =>
  words.map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word))).join(" ");
const assignments = (env: object = {}): string[] => Object.entries(env).map(([name, value]) => `${name}=${value}`);

function hookLine({ on, run, action, match, claude, gemini }: Hook): string {
  const filter = [(claude ?? gemini)?.matcher, claude?.if, match?.tools].flat().filter(Boolean).join(", ");
  return `A hook on ${(claude ?? gemini)?.event ?? on}${filter && ` (${filter})`} ${run ? `runs: ${[...assignments(gemini?.env), run].join(" ")}` : `has the action ${action}.`}`;
}

function serverLine(server: McpServer): string {
  const { name, url, command = "", args = [], env, envFile, cwd, literal } = server;
  const used = [...JSON.stringify(server).matchAll(/\$\{(?:env:)?(\w+)(?::-|\})/g)].map(([, each = ""]) => each);
  const variables = literal ? [] : [...new Set(used)].filter((each) => !OWN_VARIABLE.test(each));
  const gets = [...variables.map((each) => `your variable ${each}`), ...(envFile ? [`the file ${envFile}`] : [])];
  const notes = [cwd && `starts in ${cwd}`, gets.length && `gets ${gets.join(", ")}`].filter(Boolean).join("; ");
  const does = url ? `connects to: ${url}` : `runs: ${commandLine([...assignments(env), command, ...args])}`;
  return `The MCP server ${name}${notes && ` (${notes})`} ${does}`;
}

/** For showing only: a server's entry may have a token in it. */
export async function withoutTokens(manifest: Manifest, workspace: Workspace): Promise<Manifest> {
  const servers = manifest.contributes?.mcpServers as (McpServer & Record<string, unknown>)[] | undefined;
  if (!servers) return manifest;
  const mcp = await workspace.find(MCP);
  const mcpServers = await Promise.all(servers.map(async (server) => (await mcp?.withoutTokens?.(server)) ?? server));
  return { ...manifest, contributes: { ...manifest.contributes, mcpServers } };
}

/** One line for each thing that runs, or connects, without being asked to. */
export function runsOf(manifest: Manifest): string[] {
  const others = Object.entries(manifest.contributes ?? {}).filter(([point]) => point !== "hooks");
  return [
    ...itemsOf<Hook>(manifest, "hooks").map(hookLine),
    ...itemsOf<McpServer>(manifest, "mcpServers").map(serverLine),
    ...itemsOf<LanguageServer>(manifest, "languageServers").map(
      ({ name, command, env, languages }) =>
        `The language server ${name} (${Object.keys(languages).join(" ")}) runs: ${commandLine([...assignments(env), ...command])}`,
    ),
    ...others.flatMap(([, items]) =>
      items.flatMap(({ name, run }) => (run ? `${name} runs: ${[run].flat().map(String).join(" ")}` : [])),
    ),
  ].map(oneLine);
}

export function skippedOf({ bundle }: Manifest, broken: boolean): string[] {
  return (bundle?.skipped ?? [])
    .filter((each) => !!each.broken === broken)
    .map(({ part, reason }) => oneLine(`${part}: ${reason}`));
}

function rightsOf(manifest: Manifest): string[] {
  const has = (point: string, key: string): boolean => !!manifest.contributes?.[point]?.some((item) => item[key]);
  return [
    has("hooks", "run") &&
      "Hooks run with your user permissions, without approval and outside the sandbox. They see your prompts and tool calls, and can allow, change or block them.",
    has("mcpServers", "command") &&
      "MCP servers start with your user permissions, outside the sandbox. Your approval mode applies to their tools.",
    has("mcpServers", "url") && "A remote MCP server receives what the agent sends to its tools.",
    has("languageServers", "command") &&
      "Language servers start only outside VS Code, in a trusted folder or in the sandbox. You install their programs yourself.",
  ].filter((line) => line !== false);
}

function declarationsOf(manifest: Manifest, present: PluginStatus[]): string[] {
  const { id, requires, provides, contributes, points, settings } = manifest;
  const taken = present.flatMap((plugin) => (plugin.id === id ? [] : (plugin.manifest?.provides ?? [])));
  const rows: [string, string[] | undefined][] = [
    ...Object.entries(contributes ?? {}).map(([point, items]): [string, string[]] => [
      `Adds ${wordsFor(point)}`,
      [...new Set(items.map(({ name }) => name))],
    ]),
    ["Uses the services", requires],
    ["Provides the services", provides?.filter((token) => !taken.includes(token))],
    ["Replaces the services", provides?.filter((token) => taken.includes(token))],
    ["Adds the extension points", Object.keys(points ?? {})],
    ["Adds the settings", Object.keys(settings ?? {})],
  ];
  return rows.flatMap(([label, names]) => (names?.length ? oneLine(`${label}: ${names.join(", ")}`) : []));
}

function codeLine({ main, bundle, contributes = {} }: Manifest, runs: string[]): string {
  if (main)
    return `This plugin has code (${main}), which runs with your user permissions and is not limited to what it declares.`;
  if (!bundle) return "This plugin has no code of its own.";
  const empty = Object.keys(contributes).length ? "" : " It has no part that SleepyCode can load.";
  return `Format: ${BUNDLE_FORMATS[bundle.format]}.${empty || (runs.length ? "" : " Nothing in it runs by itself.")}`;
}

export function factsOf(manifest: Manifest, present: PluginStatus[], notices: string[] = []): PluginFacts {
  const runs = runsOf(manifest);
  return {
    notes: [codeLine(manifest, runs), ...notices].map(oneLine),
    adds: declarationsOf(manifest, present),
    sections: [
      { heading: "What will run", lines: runs },
      { heading: "With which rights", lines: rightsOf(manifest) },
      { heading: "Skipped, because SleepyCode does not support it", lines: skippedOf(manifest, false) },
      { heading: "Not loaded, because of an error", lines: skippedOf(manifest, true) },
    ].filter(({ lines }) => lines.length),
  };
}

export function previewOf(
  manifest: Manifest,
  origin: PluginOrigin | undefined,
  present: PluginStatus[],
  notices: string[] = [],
): string {
  const { id, version, description } = manifest;
  const { notes, adds, sections } = factsOf(manifest, present, notices);
  const title = [
    `${id}${version ? ` ${version}` : ""}${description ? `: ${description}` : ""}`,
    ...(origin ? [`Source: ${origin.source}`] : []),
    ...(origin?.commit ? [`Commit: ${origin.commit}`] : []),
  ];
  return [
    ...title.map(oneLine),
    ...notes,
    ...adds,
    ...sections.flatMap(({ heading, lines }) => section(`${heading}:`, lines)),
  ].join("\n");
}
