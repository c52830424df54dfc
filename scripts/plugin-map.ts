// Draws the built-in plugins and their dependencies from the manifests.
import { posix } from "node:path";
import type { Manifest } from "../kernel/contracts/kernel.ts";
import type { BuiltIns } from "./built-ins.ts";
import { code, table } from "./markdown.ts";

const ARROWS = { requires: "-->", uses: "-.->" } as const;
const GROUP_ORDER = [
  "clients",
  "vscode",
  "pages",
  "engine",
  "models",
  "tools",
  "safety",
  "extensions",
  "automation",
  "support",
];

/** The ids of the plugins that provide these services. A service that the host program supplies keeps its own name. */
function providersOf(services: string[] | undefined, { manifests }: BuiltIns): string[] {
  const ids = (services ?? []).map((name) => manifests.find(({ provides }) => provides?.includes(name))?.id ?? name);
  return [...new Set(ids)].sort();
}

function byGroup(manifests: Manifest[], { folders }: BuiltIns): [string, Manifest[]][] {
  const groupOf = ({ id }: Manifest): string => posix.basename(posix.dirname(folders.get(id) ?? ""));
  const groups = new Set([...GROUP_ORDER, ...manifests.map(groupOf)]);
  return [...groups]
    .map((group): [string, Manifest[]] => [group, manifests.filter((manifest) => groupOf(manifest) === group)])
    .filter(([, members]) => members.length);
}

/** A Mermaid diagram of `sessions`, and of every plugin that it reaches through `requires` and `uses`. */
export function coreDiagram(builtIns: BuiltIns): string {
  const reached = new Set(builtIns.manifests.filter(({ id }) => id === "sessions"));
  const arrows = new Map<string, string>();
  for (const manifest of reached) {
    for (const key of ["requires", "uses"] as const) {
      for (const provider of builtIns.manifests.filter(({ id }) => providersOf(manifest[key], builtIns).includes(id))) {
        const pair = `${manifest.id} ${provider.id}`;
        if (!arrows.has(pair)) arrows.set(pair, `  ${manifest.id} ${ARROWS[key]} ${provider.id}`);
        reached.add(provider);
      }
    }
  }
  // A group's own id must differ from every plugin's: there is a plugin called models.
  const groups = byGroup([...reached], builtIns).map(
    ([group, members]) =>
      `  subgraph group_${group} [plugins/${group}]\n    ${members.map(({ id }) => id).join("; ")}\n  end`,
  );
  return ["```mermaid", "flowchart LR", ...groups, ...arrows.values(), "```"].join("\n");
}

function featuresOf({ contributes = {}, settings = {} }: Manifest): string {
  const lists: [string, string[]][] = [
    ["Tools", (contributes.tools ?? []).map(({ name }) => name)],
    ["Commands", (contributes.commands ?? []).map(({ name }) => name.replace(/ .*/, ""))],
    ["Settings", Object.keys(settings)],
  ];
  return sentencesOf(lists);
}

function sentencesOf(lists: [string, string[]][]): string {
  const filled = lists.filter(([, names]) => names.length);
  return filled.map(([title, names]) => `${title}: ${[...new Set(names)].map(code).join(", ")}.`).join(" ");
}

/** The text of docs/contributing/plugin-map.md. */
export function pluginMap(builtIns: BuiltIns): string {
  const rowOf = (manifest: Manifest): string[] => [
    `[${manifest.id}](../../${builtIns.folders.get(manifest.id)}/plugin.yaml)`,
    manifest.description ?? "",
    featuresOf(manifest),
    sentencesOf([
      ["Requires", providersOf(manifest.requires, builtIns)],
      ["Uses", providersOf(manifest.uses, builtIns)],
      ["Optional", providersOf(manifest.optional, builtIns)],
    ]),
  ];
  const sections = byGroup(builtIns.manifests, builtIns).map(([group, members]) =>
    table(
      `plugins/${group}`,
      ["Plugin", "Description", "What it adds", "Plugins that it depends on"],
      members.map(rowOf),
    ),
  );
  const introduction = `# Where each feature lives

To find the code of a feature, search this page for its tool, command or setting, or for a word that describes it.
Each plugin is a folder, \`plugins/GROUP/ID\`. Start with its \`plugin.yaml\`, then read its \`index.ts\`. Most tests are in
\`test/plugins/GROUP/ID\`, and those that need VS Code are in \`test/e2e\`.

[Architecture](architecture.md#dependencies) explains the three kinds of dependency. \`npm run docs\` generates this page
from the manifests.`;
  return `${[introduction, ...sections].join("\n\n")}\n`;
}
