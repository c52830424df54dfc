// What a link, a repository or a folder contains: skills, a plugin, a marketplace, or several of these.
import { posix } from "node:path";
import { fold, SleepyError, spelledOut } from "#kernel/api";
import type { MarketplaceBrowser, Offer, SourceContents } from "#kernel/contracts/marketplace-browser";
import type { Skills } from "#kernel/contracts/skills";
import { type Address, addressOf } from "../address.ts";
import { isSkillFile } from "../package.ts";
import { skillKey } from "../place.ts";
import { serverFoldersIn } from "../plugins/files.ts";
import { CATALOG_FILES, locationOf, textOf } from "../plugins/location.ts";
import { MANIFEST } from "../plugins/sources.ts";
import { type Entry, MAX_BYTES, type Tree } from "../tree.ts";
import { pluginKey, shortSource, withoutHost } from "./offers.ts";

/** Each is a request, so the other skills are listed by their folders' names. */
const MAX_DESCRIBED = 60;
const AT_ONCE = 6;
/** What makes a plugin of a folder without a manifest. Skills alone are offered as skills. */
const PLUGIN_PART = /^(?:(?:commands|agents)\/[^/]+\.md|hooks\/hooks\.json)$/;
/** Text that starts so is never sent to SkillsMP, even while it is incomplete. It may be private, or have a password. */
const LIKE_ADDRESS = /^(?:<|\w+:[\\/]|[\w.-]+@[\w.-]+:|\.{0,2}[\\/]|~|(?:www\.)?(?:github|skillsmp)\.com\b)/i;
/** Such as `ci/cd`, which is more likely than a repository with so short a name. */
const WORD_PAIR = /^[a-z]{2,4}\/[a-z]{2,3}$/i;

/** Also accepts the forms that are otherwise only for plugins, such as `~/kit` and `owner/repo#v2`. */
export function sourceAddress(text: string, root: string): Address {
  try {
    return addressOf(text, root);
  } catch {
    return addressOf(textOf(locationOf(text, root)), root);
  }
}

export function meaningOf(given: string, root: string): ReturnType<MarketplaceBrowser["meaningOf"]> {
  const text = given.trim();
  if (!LIKE_ADDRESS.test(text) && (!/^\S+[\\/]\S+$/.test(text) || WORD_PAIR.test(text))) return "words";
  try {
    return ["github", "skillsmp"].includes(sourceAddress(text, root).kind) ? "github" : "other";
  } catch {
    // Looking in it then says what is wrong with it.
    return LIKE_ADDRESS.test(text) ? "other" : "words";
  }
}

async function skillOffers(tree: Tree, source: string, skills: Skills): Promise<Offer[]> {
  const all = tree.entries.filter(({ path, kind }) => kind !== "link" && isSkillFile(path));
  const atRoot = all.find(({ path }) => !path.includes("/"));
  const found = atRoot ? [atRoot] : all;
  const offerOf = async (entry: Entry, isDescribed: boolean): Promise<Offer> => {
    const folder = posix.dirname(entry.path);
    const folderName = folder === "." ? tree.name : posix.basename(folder);
    const read = async (): ReturnType<Skills["describe"]> =>
      skills.describe((await tree.read(entry)).toString(), folderName);
    // The preview of a skill that cannot be read says why.
    const described = isDescribed && entry.size <= MAX_BYTES ? await read().catch(() => undefined) : undefined;
    return {
      kind: "skill",
      key: skillKey({ source: tree.source, folder }),
      name: spelledOut(described?.name ?? folderName),
      description: spelledOut(described?.description ?? ""),
      source,
      folder,
      from: shortSource(tree.source),
    };
  };
  const offers: Offer[] = [];
  for (let start = 0; start < found.length; start += AT_ONCE) {
    const batch = found.slice(start, start + AT_ONCE);
    offers.push(...(await Promise.all(batch.map((entry) => offerOf(entry, start < MAX_DESCRIBED)))));
  }
  return offers;
}

export async function contentsOf(tree: Tree, address: Address, skills: Skills): Promise<SourceContents> {
  // The tree's own source has no password, which git may need.
  const source = address.kind === "git" ? address.url + (address.ref ? `#${address.ref}` : "") : tree.source;
  const has = (test: (path: string) => boolean): boolean => tree.entries.some(({ path }) => test(path));
  const isMarketplace = has((path) => CATALOG_FILES.includes(path));
  const offers = await skillOffers(tree, source, skills);
  const wanted = address.kind === "github" && address.skill && fold(address.skill);
  const named = offers.filter(({ name, folder = "" }) =>
    [name, posix.basename(folder)].some((each) => fold(each) === wanted),
  );
  if (named.length) return { source: withoutHost(tree.source), offers: named };
  if (has((path) => MANIFEST.test(path)) || (!isMarketplace && has((path) => PLUGIN_PART.test(path))))
    offers.unshift({
      kind: "plugin",
      key: pluginKey(tree.source),
      name: tree.name,
      description: "Everything in this source, as one bundle.",
      source,
      from: shortSource(tree.source),
      hasServers: serverFoldersIn(tree).includes("."),
    });
  if (offers.length || isMarketplace)
    return { source: withoutHost(tree.source), offers, marketplace: isMarketplace ? source : undefined };
  throw new SleepyError({
    code: "marketplace.not-found",
    problem: `${tree.source} contains no skill, bundle or marketplace.`,
    next: "Check the link.",
  });
}
