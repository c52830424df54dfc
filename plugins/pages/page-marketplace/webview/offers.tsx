import type { ComponentChildren, VNode } from "preact";
import type { InstalledItem, Offer } from "#kernel/contracts/marketplace-browser";
import { Button } from "#ui/button.tsx";
import { Icon } from "#ui/icon.tsx";
import { Badge } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { ICONS } from "./frame.tsx";
import { openItem, openOffer } from "./page.ts";

const COMPACT = new Intl.NumberFormat(undefined, { notation: "compact" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export const starsOf = ({ stars }: Offer): string | undefined =>
  stars === undefined ? undefined : `${COMPACT.format(stars)} ${stars === 1 ? "star" : "stars"}`;
export const changeOf = ({ updatedAt }: Offer): string | undefined => (updatedAt ? DAY.format(updatedAt) : undefined);

function offerCard(offer: Offer, item: InstalledItem | undefined): VNode {
  const { kind, name, description, from, hasServers } = offer;
  const [stars, changed] = [starsOf(offer), changeOf(offer)];
  return (
    <Card
      title={name}
      icon={ICONS[kind]}
      onOpen={() => (item ? openItem(item) : openOffer(offer))}
      badges={
        <>
          {kind === "plugin" && <Badge>Bundle</Badge>}
          {hasServers && <Badge>MCP</Badge>}
          <span class="row end">
            {item ? (
              <Badge tone="good" icon="check">
                {item.state === "disabled" ? "Installed, disabled" : "Installed"}
              </Badge>
            ) : (
              <Button kind="link" label={`Install… ${name}`} onClick={() => openOffer(offer)}>
                Install…
              </Button>
            )}
          </span>
        </>
      }
      description={description}
      meta={
        <>
          <span>{from}</span>
          {stars && (
            <span>
              <Icon name="star-full" /> {stars}
            </span>
          )}
          {changed && <span title="Last change">{changed}</span>}
        </>
      }
    />
  );
}

interface Props {
  label: string;
  offers: Offer[];
  installed: InstalledItem[];
  filter: string;
  empty?: ComponentChildren;
}

export function Offers({ offers, installed, ...list }: Props): VNode {
  return (
    <List {...list} grid items={offers} keyOf={({ key, source, folder }) => `${key} ${source} ${folder}`}>
      {(offer) =>
        offerCard(
          offer,
          installed.find(({ key }) => key === offer.key),
        )
      }
    </List>
  );
}
