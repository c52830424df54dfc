import { posix } from "node:path";
import { SleepyError } from "#kernel/api";
import type { FetchedPlugin } from "#kernel/contracts/plugin-sources";
import { copiesIn, type Omission, readCopies, type Rules, SKILL_RULES } from "../copies.ts";
import { hashOf } from "../package.ts";
import type { Tree } from "../tree.ts";

export type PluginFiles = Pick<FetchedPlugin, "files" | "hash" | "leftOut">;

const BUNDLE_RULES: Rules = { ...SKILL_RULES, noun: "plugin" };
/** A plugin with a plugin.yaml may bring the packages that its code imports. */
export const NATIVE_RULES: Rules = { noun: "plugin", maxFiles: 20_000, maxBytes: 200 * 1024 * 1024, portable: false };

const PACKAGES = /^(?:.*?\/)??node_modules(?=\/)/;

function reasonFor({ path, target }: Omission): PluginFiles["leftOut"][number] {
  const reason =
    target === undefined
      ? "It is a git submodule, and submodules are not fetched."
      : `It is a link to ${target}, which points outside the plugin's folder, to nothing, or in a circle.`;
  return { path, reason, isLink: target !== undefined };
}

/** A folder on disk often has packages that its author installed to test it, and did not publish. */
function withoutLargePackages(tree: Tree, prefix: string): { tree: Tree; leftOut: PluginFiles["leftOut"] } {
  const own = tree.entries.filter(({ path }) => path.startsWith(prefix));
  const bytes = own.reduce((sum, { size }) => sum + size, 0);
  if (tree.commit || (own.length <= BUNDLE_RULES.maxFiles && bytes <= BUNDLE_RULES.maxBytes))
    return { tree, leftOut: [] };
  const folders = new Set(own.flatMap(({ path }) => PACKAGES.exec(path.slice(prefix.length))?.[0] ?? []));
  return {
    tree: { ...tree, entries: tree.entries.filter(({ path }) => !PACKAGES.test(path)) },
    leftOut: [...folders].map((path) => ({ path, reason: "With it, the plugin would be over the size limit." })),
  };
}

/** The plugin in `folder`. Its links may reach all of the tree. */
export async function pluginFiles(whole: Tree, folder = "."): Promise<PluginFiles> {
  const prefix = posix.join(".", folder, "/").replace(/^\.\/$/, "");
  const isNative = whole.entries.some(({ path }) => path === `${prefix}plugin.yaml`);
  const rules = isNative ? NATIVE_RULES : BUNDLE_RULES;
  const { tree, leftOut } = isNative ? { tree: whole, leftOut: [] } : withoutLargePackages(whole, prefix);
  const found = await copiesIn(tree, folder, rules);
  if (!found.copies.length)
    throw new SleepyError({
      code: "marketplace.not-found",
      problem: `${tree.source} has no files${prefix ? ` in ${prefix}` : ""}.`,
      next: "Check the path.",
    });
  const files = await readCopies(tree, found.copies, rules);
  return { files, hash: hashOf(files), leftOut: [...found.leftOut.map(reasonFor), ...leftOut] };
}

export const serverFoldersIn = ({ entries }: Tree): string[] =>
  entries.flatMap(({ path }) => (/(?:^|\/)\.?mcp\.json$/.test(path) ? posix.dirname(path) : []));
