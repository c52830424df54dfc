import { mountPage } from "#ui/mount.tsx";
import "./marketplace.css";
import type { VNode } from "preact";
import { route } from "#ui/route.ts";
import { Failure, Loaded } from "#ui/states.tsx";
import { Browse } from "./browse.tsx";
import { Frame } from "./frame.tsx";
import { InstalledList } from "./installed.tsx";
import { Item } from "./item.tsx";
import { MarketplaceList } from "./marketplaces.tsx";
import { previewed, useRead } from "./page.ts";
import { Preview } from "./preview.tsx";
import { useSearch } from "./search.ts";

function Marketplace(): VNode {
  const [place, kind, name] = route.value;
  const offer = place === "preview" ? previewed.value : undefined;
  const tab = place === "installed" || place === "marketplaces" ? place : "browse";
  const [installed, added] = [useRead("installed"), useRead("marketplaces")];
  // The first route arrives before the first answer. A page that opens at another tab must not spend a search.
  const search = useSearch(!!installed.result && tab === "browse" && place !== "item" && !offer);
  const items = installed.value?.items ?? [];
  if (offer) return <Preview offer={offer} installed={items} />;
  if (place === "item")
    return <Loaded read={installed}>{(value) => <Item kind={kind} name={name} installed={value} />}</Loaded>;
  return (
    <Frame tab={tab}>
      {tab === "installed" && <Loaded read={installed}>{(value) => <InstalledList installed={value} />}</Loaded>}
      {tab === "marketplaces" && <Loaded read={added}>{(value) => <MarketplaceList added={value} />}</Loaded>}
      {tab === "browse" &&
        (installed.failure ? (
          <Failure failure={installed.failure} onRetry={() => installed.retry()} />
        ) : (
          <Browse search={search} installed={items} added={added} />
        ))}
    </Frame>
  );
}

mountPage("marketplace", Marketplace);
