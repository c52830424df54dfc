import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { InstalledItem, ItemUpdate } from "#kernel/contracts/marketplace-browser";
import { Button } from "#ui/button.tsx";
import { Diff } from "#ui/diff.tsx";
import { Header, Section } from "#ui/layout.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, FileButton, Loaded, Problems } from "#ui/states.tsx";
import type { Installed } from "../reads.ts";
import { Contents } from "./contents.tsx";
import { ItemBadges } from "./installed.tsx";
import { act, listRoute, useRead } from "./page.ts";

const MAX_DIFF_LINES = 5000;

function Update({ update: { id, diff, summary, edited }, onEnd }: { update: ItemUpdate; onEnd: () => void }): VNode {
  const actions = (
    <>
      <Button kind="primary" icon="cloud-download" onClick={() => act("install", { id }).finally(onEnd)}>
        {edited ? "Update and discard my changes" : "Update"}
      </Button>
      <Button onClick={onEnd}>Not now</Button>
    </>
  );
  return (
    <Section title="An update is available" actions={actions}>
      {edited && <Banner tone="warning">You have changed its files. The update replaces your changes.</Banner>}
      {summary && <p class="summary">{summary}</p>}
      {diff && <Diff whole text={diff} maxLines={MAX_DIFF_LINES} />}
    </Section>
  );
}

function ItemView({ item, problems }: { item: InstalledItem; problems: Installed["problems"] }): VNode {
  const { kind, name, description, path, layer, plugin, state, notes, can } = item;
  const of = { kind, name };
  const [update, setUpdate] = useState<ItemUpdate>();
  const enabled = can.includes("enable");
  return (
    <>
      <Header
        title={name}
        back={{ label: "Back", to: listRoute.value }}
        badges={<ItemBadges item={item} />}
        description={description}
      >
        {can.includes("use") && (
          <Button kind="primary" icon="comment" onClick={() => act("use", name)}>
            Use in chat
          </Button>
        )}
        {can.includes("update") && (
          <Button icon="sync" onClick={async () => setUpdate(await act("checkUpdate", of))}>
            Check for update
          </Button>
        )}
        {(enabled || can.includes("disable")) && (
          <Button icon={enabled ? "check" : "circle-slash"} onClick={() => act("setEnabled", { ...of, enabled })}>
            {enabled ? "Enable" : "Disable"}
          </Button>
        )}
        {can.includes("remove") && (
          <Button icon="trash" onClick={async () => (await act("remove", of)) && navigate(...listRoute.value)}>
            Remove
          </Button>
        )}
      </Header>
      <Problems problems={problems} />
      {notes
        .filter((note) => !problems.some(({ message }) => message.includes(note)))
        .map((note) => (
          <Banner key={note} tone={state === "not-loaded" ? "warning" : undefined}>
            {note}
          </Banner>
        ))}
      {update && <Update update={update} onEnd={() => setUpdate(undefined)} />}
      <Loaded read={useRead("details", of)}>
        {(details) => (
          <Contents
            details={details}
            of={of}
            facts={[
              [
                "Part of",
                plugin && (
                  <Button kind="link" onClick={() => navigate("item", "plugin", plugin)}>
                    {plugin}
                  </Button>
                ),
              ],
              ["File", layer !== "built-in" && <FileButton path={path} />],
            ]}
          />
        )}
      </Loaded>
    </>
  );
}

export function Item({ kind, name, installed }: { kind?: string; name?: string; installed: Installed }): VNode {
  const item = installed.items.find((each) => each.kind === kind && each.name === name);
  if (!item)
    return (
      <>
        <Header title={name ?? "Marketplace"} back={{ label: "Back", to: listRoute.value }} />
        <Empty icon="library" title="This is no longer installed" />
      </>
    );
  const problems = installed.problems.filter(
    ({ path, plugin }) => path === item.path || (kind === "plugin" && plugin === name),
  );
  return <ItemView key={item.path} item={item} problems={problems} />;
}
