// What SkillsMP and the added marketplaces offer.
import { posix } from "node:path";
import type { Listing } from "#kernel/contracts/marketplace";
import type { MarketplaceBrowser, Offer } from "#kernel/contracts/marketplace-browser";
import { repositoryOf, skillKey } from "../place.ts";
import type { Added, AddedMarketplaces } from "../plugins/added.ts";
import { type CatalogEntry, keywordsOf } from "../plugins/catalog.ts";

/** `source` names a marketplace by its address, because its name is only the user's. */
export const pluginKey = (source: string): string => `plugin ${source.toLowerCase()}`;

export const withoutHost = (source: string): string => source.replace(/^https:\/\/github\.com\//, "");

export const shortSource = (source: string): string =>
  withoutHost(source) === source ? source : withoutHost(repositoryOf({ source, folder: "." }));

export function offerOfListing({ name, description, source, stars, updatedAt }: Listing): Offer {
  const key = skillKey({ source: source.replace(/\/$/, ""), folder: "." });
  return { kind: "skill", key, name, description, source, from: shortSource(source), stars, updatedAt };
}

function offerOfEntry(entry: CatalogEntry, { name: from, marketplace, reading }: Added): Offer {
  const { name, description, source, written } = entry;
  const keywords = keywordsOf(entry);
  const hasServers =
    Boolean(written.mcpServers) ||
    (source.source === "local" && reading.serverFolders?.includes(posix.normalize(source.path))) ||
    // The files of a plugin in another repository are not known yet.
    (source.source !== "local" && /\bmcp\b/i.test([name, description, ...keywords].join(" ")));
  const key = pluginKey(`${name}@${marketplace.source}`);
  return { kind: "plugin", key, name, description, source: `${name}@${from}`, from, keywords, hasServers };
}

export async function marketplacesOf(added: AddedMarketplaces): ReturnType<MarketplaceBrowser["marketplaces"]> {
  const { items, problems } = await added.read({ offline: true });
  return {
    items: added.names().map((name) => {
      const reading = items.find((each) => each.name === name)?.reading;
      const source = added.recordedSource(name);
      return {
        name,
        source: source && withoutHost(source),
        description: reading?.description,
        plugins: reading?.entries.length,
      };
    }),
    offers: items.flatMap((each) => each.reading.entries.map((entry) => offerOfEntry(entry, each))),
    problems: [...problems, ...items.flatMap(({ reading }) => reading.problems)],
  };
}
