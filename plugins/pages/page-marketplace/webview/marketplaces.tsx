import type { VNode } from "preact";
import type { AddedMarketplace } from "#kernel/contracts/marketplace-browser";
import { Button } from "#ui/button.tsx";
import { count } from "#ui/format.ts";
import { Badge, Section } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { Empty, Problems } from "#ui/states.tsx";
import type { Marketplaces } from "../reads.ts";
import { act } from "./page.ts";

const SUGGESTED = "anthropics/claude-plugins-official";

const AddButton = (): VNode => (
  <Button kind="primary" icon="add" onClick={() => act("addMarketplace")}>
    Add marketplace…
  </Button>
);

export function NoMarketplaces(): VNode {
  const actions = (
    <>
      <AddButton />
      <Button onClick={() => act("addMarketplace", SUGGESTED)}>Add {SUGGESTED}</Button>
    </>
  );
  return (
    <Empty icon="library" title="You have not added a marketplace yet" actions={actions}>
      A marketplace is a list of bundles that somebody publishes. Those for Claude Code, Codex and Copilot work too.
    </Empty>
  );
}

function marketplaceCard({ name, description, source, plugins }: AddedMarketplace): VNode {
  return (
    <Card
      title={name}
      icon="library"
      badges={
        plugins === undefined ? <Badge tone="error">Cannot be read</Badge> : <Badge>{count(plugins, "bundle")}</Badge>
      }
      description={description}
      meta={source}
      actions={
        <>
          <Button icon="refresh" label={`Refresh ${name}`} onClick={() => act("refreshMarketplace", name)}>
            Refresh
          </Button>
          <Button icon="trash" label={`Remove ${name}`} onClick={() => act("removeMarketplace", name)}>
            Remove
          </Button>
        </>
      }
    />
  );
}

export function MarketplaceList({ added: { items, problems } }: { added: Marketplaces }): VNode {
  if (!items.length) return <NoMarketplaces />;
  return (
    <Section
      title="Your marketplaces"
      description="SleepyCode keeps a copy of each list. Refresh a marketplace to see its new bundles."
      actions={<AddButton />}
    >
      <List label="Your marketplaces" items={items} keyOf={({ name }) => name}>
        {marketplaceCard}
      </List>
      <Problems problems={problems} />
    </Section>
  );
}
