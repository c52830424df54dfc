// What the user reads about a skill or a plugin, before or after its install.
import { isUtf8 } from "node:buffer";
import { spelledOut } from "#kernel/api";
import { PROMPTS_FOLDER } from "#kernel/contracts/bundles";
import type { Manifest } from "#kernel/contracts/kernel";
import type { SkillPackage } from "#kernel/contracts/marketplace";
import type { ItemDetails, MarketplaceBrowser } from "#kernel/contracts/marketplace-browser";
import type { PluginFacts } from "#kernel/contracts/plugin-installer";
import type { PluginOrigin } from "#kernel/contracts/plugin-sources";
import type { Tree } from "../tree.ts";

/** The files of a preview or of an installed item. */
export type Files = Pick<Tree, "entries" | "read">;

const MAX_SHOWN_BYTES = 512 * 1024;
const MAX_LISTED_SCRIPTS = 8;
const SCRIPT = /\.(?:sh|bash|zsh|ps1|bat|cmd|py|rb|pl|php|[cm]?[jt]s)$/i;

/** The prompts in our own form are copies of the plugin's other files. */
export const isPublished = ({ path }: { path: string }): boolean => !path.startsWith(`${PROMPTS_FOLDER}/`);

export function inMemory(files: SkillPackage["files"]): Files {
  const contents = new Map(files.map(({ path, content }) => [path, content]));
  return {
    entries: files.map(({ path, content, executable }) => ({
      path,
      size: content.length,
      kind: executable ? "executable" : "file",
    })),
    read: async ({ path }) => contents.get(path) ?? Buffer.alloc(0),
  };
}

export async function textOfFile(files: Files, path: string): ReturnType<MarketplaceBrowser["readFile"]> {
  const entry = files.entries.find((each) => each.path === path);
  if (!entry) return { note: "This file no longer exists." };
  if (entry.size > MAX_SHOWN_BYTES) return { note: "This file is too large to show." };
  const content = await files.read(entry);
  if (entry.kind === "link") return { note: `This is a link to ${content.toString()}.` };
  return isUtf8(content) && !content.includes(0) ? { text: content.toString() } : { note: "This is not a text file." };
}

function common({ entries }: Files, origin?: PluginOrigin): Pick<ItemDetails, "source" | "commit" | "link" | "files"> {
  const { source, commit } = origin ?? {};
  return {
    source,
    commit,
    link: source?.startsWith("https://github.com/") ? source : undefined,
    files: entries
      .filter(isPublished)
      .map(({ path, size, kind }) => ({ path, bytes: size, executable: kind === "executable" })),
  };
}

export function skillDetails(
  { name, description, instructions, notes }: Pick<SkillPackage, "name" | "description" | "instructions" | "notes">,
  files: Files,
  origin?: PluginOrigin,
): ItemDetails {
  const scripts = files.entries.filter(({ path, kind }) => kind === "executable" || SCRIPT.test(path));
  const more = scripts.length - MAX_LISTED_SCRIPTS;
  const lines = [
    ...scripts.slice(0, MAX_LISTED_SCRIPTS).map(({ path }) => path),
    ...(more > 0 ? [`and ${more} more`] : []),
  ];
  const heading = "Scripts that the agent may run, if your approval mode allows it";
  return {
    name: spelledOut(name),
    description: spelledOut(description),
    markdown: instructions,
    ...common(files, origin),
    notes: [
      "A skill runs nothing by itself. The agent follows its instructions when a task matches its description.",
      ...notes,
    ],
    adds: [],
    sections: scripts.length ? [{ heading, lines }] : [],
  };
}

export async function pluginDetails(
  { id, description = "", version }: Pick<Manifest, "id" | "description" | "version">,
  facts: PluginFacts,
  files: Files,
  origin?: PluginOrigin,
): Promise<ItemDetails> {
  const readme = files.entries.find(({ path }) => /^readme\.md$/i.test(path));
  return {
    name: id,
    description: spelledOut(description),
    version: version?.toString(),
    markdown: readme && (await textOfFile(files, readme.path)).text,
    ...common(files, origin),
    ...facts,
  };
}
