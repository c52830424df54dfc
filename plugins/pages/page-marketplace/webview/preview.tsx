import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { InstalledItem, Offer } from "#kernel/contracts/marketplace-browser";
import { Button } from "#ui/button.tsx";
import { Badge, Header } from "#ui/layout.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Loaded } from "#ui/states.tsx";
import { Contents } from "./contents.tsx";
import { changeOf, starsOf } from "./offers.tsx";
import { act, listRoute, useRead } from "./page.ts";

const LABELS = { user: "Install for me", workspace: "Install for this project" };

export function Preview({ offer, installed }: { offer: Offer; installed: InstalledItem[] }): VNode {
  const { kind, source, folder } = offer;
  const read = useRead("preview", { kind, source, folder }, { once: true });
  const preview = read.value;
  const item = preview && installed.find(({ key }) => key === preview.key);
  useEffect(() => item && navigate("item", item.kind, item.name), [item]);
  return (
    <>
      <Header
        title={preview?.name ?? offer.name}
        back={{ label: "Back", to: listRoute.value }}
        badges={<Badge>{kind === "skill" ? "Skill" : preview?.isNative ? "Plugin" : "Bundle"}</Badge>}
        description={preview?.description || offer.description}
      >
        {preview?.places.map((where, index) => (
          <Button
            key={where}
            kind={index ? undefined : "primary"}
            icon={where === "user" ? "cloud-download" : "folder"}
            onClick={() => act("install", { id: preview.id, where })}
          >
            {LABELS[where]}
          </Button>
        ))}
      </Header>
      <Loaded read={read} text="Downloading the preview…">
        {(details) => (
          <>
            {details.refusals.map((refusal) => (
              <Banner key={refusal} tone="warning">
                {refusal}
              </Banner>
            ))}
            <Contents
              details={details}
              of={{ id: details.id }}
              facts={[
                ["Repository", starsOf(offer)],
                ["Last change", changeOf(offer)],
              ]}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
