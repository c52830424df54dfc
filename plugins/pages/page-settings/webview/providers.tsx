import type { VNode } from "preact";
import type { ProviderOffer } from "#kernel/contracts/provider-states";
import { ActionButtons, Button } from "#ui/button.tsx";
import type { ControlProps } from "#ui/controls.tsx";
import { when } from "#ui/format.ts";
import { Badge, Disclosure, Section, type Tone } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { Banner, Loaded } from "#ui/states.tsx";
import type { ProviderView } from "../providers.ts";
import { act, useRead } from "./page.ts";
import { SettingField } from "./setting-field.tsx";

const STATES: Record<ProviderView["state"], { label: string; icon: string; tone?: Tone }> = {
  unchecked: { label: "Not checked", icon: "question" },
  working: { label: "Working", icon: "pass", tone: "good" },
  rejected: { label: "Key rejected", icon: "error", tone: "error" },
  expired: { label: "Sign-in expired", icon: "key", tone: "error" },
  unreachable: { label: "Cannot be reached", icon: "debug-disconnect", tone: "warning" },
  failing: { label: "Not working", icon: "error", tone: "error" },
};
const CHECKING = { label: "Checking…", icon: "loading codicon-modifier-spin", tone: undefined };
const USES: Record<ProviderView["uses"], string | undefined> = {
  key: "Uses your saved key.",
  "sign-in": undefined,
  cloud: "Uses your cloud credentials.",
  nothing: undefined,
};

function keyText({ uses, keyPlace, canDisconnect }: ProviderView): string | undefined {
  if (!keyPlace) return USES[uses];
  return `Uses the key from ${keyPlace}. ${canDisconnect ? "Disconnect does not remove that variable." : "To disconnect, remove that variable."}`;
}

function ProviderCard({ listed }: { listed: ProviderView }): VNode {
  const checked = useRead("checkedProvider", { name: listed.name, since: listed.since });
  const provider = checked.value ?? listed;
  const { name, title, state, detail, server, at, uses } = provider;
  const { label, icon, tone } = checked.isLoading && state === "unchecked" ? CHECKING : STATES[state];
  const renewal = { key: "Replace key", "sign-in": "Sign in again", cloud: "Set up again", nothing: "Set up again" }[
    uses
  ];
  const isRefused = state === "rejected" || state === "expired";
  return (
    <Card
      title={title}
      icon="plug"
      badges={
        <Badge tone={tone} icon={icon}>
          {state === "rejected" && uses !== "key" ? "Access refused" : label}
        </Badge>
      }
      meta={
        <>
          {server && <span>Server: {server}</span>}
          {at && <span>Checked: {when(at)}</span>}
        </>
      }
      actions={
        <>
          <ActionButtons actions={provider.actions} />
          {provider.canConnect && (isRefused || !provider.keyPlace) && (
            <Button
              kind={isRefused ? "primary" : undefined}
              label={`${renewal}: ${title}`}
              onClick={() => act("connect", name)}
            >
              {renewal}
            </Button>
          )}
          {provider.canCheck && (
            <Button icon="refresh" label={`Check ${title}`} onClick={() => act("checkProvider", name)}>
              Check
            </Button>
          )}
          {provider.canDisconnect && (
            <Button label={`Disconnect ${title}`} onClick={() => act("disconnect", name)}>
              Disconnect
            </Button>
          )}
        </>
      }
    >
      <p>{detail}</p>
      <p class="muted">{keyText(provider)}</p>
    </Card>
  );
}

function Offers({ label, offers }: { label: string; offers: ProviderOffer[] }): VNode {
  return (
    <List grid label={label} items={offers} keyOf={({ name }) => name}>
      {({ name, title, description }) => (
        <Card
          title={title}
          description={description}
          actions={
            <Button label={`Connect ${title}`} onClick={() => act("connect", name)}>
              Connect
            </Button>
          }
        />
      )}
    </List>
  );
}

function ModelControl({ attributes: { id }, value }: ControlProps): VNode {
  return (
    <div class="row" id={id}>
      {typeof value === "string" ? <code>{value}</code> : <span>You have not chosen one.</span>}
      <Button onClick={() => act("chooseModel")}>Choose a model…</Button>
    </div>
  );
}

function DefaultModel(): VNode | null {
  const view = useRead("settings").value?.items.find(({ key }) => key === "model");
  const hint = "New threads start with this model. Without one, the first provider's usual model is used.";
  return view ? (
    <SettingField view={view} where="user" label="Default model" hint={hint} control={ModelControl} />
  ) : null;
}

export function Providers(): VNode {
  return (
    <Loaded read={useRead("providers")}>
      {({ items, offers }) => {
        const more = offers.filter(({ isSecondary }) => isSecondary);
        return (
          <>
            {items.length ? (
              <Section title="Your providers">
                <List label="Your providers" items={items} keyOf={({ name }) => name}>
                  {(provider) => <ProviderCard listed={provider} />}
                </List>
                <DefaultModel />
              </Section>
            ) : (
              <Banner>No provider is set up yet. SleepyCode needs one to run a model. Connect one below.</Banner>
            )}
            <Section title="Not set up">
              <Offers label="Providers to connect" offers={offers.filter(({ isSecondary }) => !isSecondary)} />
              {more.length > 0 && (
                <Disclosure title={`More providers (${more.length})`}>
                  <Offers label="More providers" offers={more} />
                </Disclosure>
              )}
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}
