import type { VNode } from "preact";
import type { AccountStatus, AccountUsage } from "#kernel/contracts/sleepyai";
import { ActionButtons, Button } from "#ui/button.tsx";
import { openUrl } from "#ui/calls.ts";
import { Section } from "#ui/layout.tsx";
import { Banner, Loaded } from "#ui/states.tsx";
import type { Figures } from "../index.ts";
import { Figure } from "./figure.tsx";
import { compact, count, usd } from "./format.ts";
import { act, useRead } from "./page.ts";

const TITLE = "SleepyAI account";

const SignIn = ({ children }: { children: string }): VNode => (
  <Button kind="primary" onClick={() => act("signIn")}>
    {children}
  </Button>
);

function Limits({ usage, status }: { usage: AccountUsage; status: AccountStatus }): VNode {
  return (
    <dl class="figures">
      <Figure label="Plan" text={usage.plan ?? status.plan} />
      <Figure label="Balance" share={{ used: usage.balance, format: usd }} />
      <Figure
        label="Monthly allowance"
        share={{ used: usage.monthly.spent, cap: usage.monthly.allowance, format: usd }}
      />
      {usage.windows
        .filter(({ spent, cap }) => spent !== undefined || cap)
        .map(({ period, spent, cap }) => (
          <Figure key={period} label={`Spent, ${period}`} share={{ used: spent, cap, format: usd }} />
        ))}
      <Figure
        label="Free tokens today"
        share={{ used: usage.freeTokens.usedToday, cap: usage.freeTokens.dailyLimit, format: compact }}
      />
      <Figure label="Requests per minute" share={{ used: usage.requestsPerMinute, format: count }} />
    </dl>
  );
}

function Problem({
  text,
  actions,
  isRefused,
  keyVariable,
}: NonNullable<Figures["problem"]> & { keyVariable?: string }): VNode {
  // A sign-in would not help, because the variable's key is used first.
  if (isRefused && keyVariable)
    return <Banner tone="error">SleepyAI rejected the key in {keyVariable}. Change or remove that variable.</Banner>;
  return (
    <Banner tone="error" actions={isRefused ? <SignIn>Sign in again</SignIn> : <ActionButtons actions={actions} />}>
      {text}
    </Banner>
  );
}

function Connected({ status }: { status: AccountStatus }): VNode {
  const { email, keyVariable, accountUrl } = status;
  const actions = (
    <>
      <Button icon="link-external" onClick={() => openUrl(accountUrl)}>
        Plans and top-ups
      </Button>
      {!keyVariable && <Button onClick={() => act("signOut")}>Sign out</Button>}
    </>
  );
  return (
    <Section
      title={TITLE}
      description={keyVariable ? `Uses the key in ${keyVariable}. To sign out, remove that variable.` : email}
      actions={actions}
    >
      <Loaded read={useRead("figures")}>
        {({ usage, problem }) =>
          usage ? (
            <Limits usage={usage} status={status} />
          ) : (
            problem && <Problem {...problem} keyVariable={keyVariable} />
          )
        }
      </Loaded>
    </Section>
  );
}

export function AccountSection(): VNode {
  return (
    <Loaded read={useRead("account")}>
      {(status) =>
        status?.connected ? (
          <Connected key={status.email} status={status} />
        ) : (
          status && (
            <Section
              title={TITLE}
              description="Sign in to see your plan, balance and limits."
              actions={<SignIn>Sign in</SignIn>}
            />
          )
        )
      }
    </Loaded>
  );
}
