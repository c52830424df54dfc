import type { VNode } from "preact";
import type { Account, FromPage } from "../protocol.ts";
import { compact, count, usd } from "./format.ts";

interface FigureProps {
  label: string;
  text?: string;
  share?: { used?: number; cap?: number; format: (amount: number) => string };
}

export function Figure({ label, text, share }: FigureProps): VNode {
  const { used, cap, format = count } = share ?? {};
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>
        <strong>{text ?? (used === undefined ? "unknown" : format(used))}</strong>
        {cap ? ` of ${format(cap)}` : ""}
        {cap && used !== undefined ? (
          <progress aria-label={label} value={used} max={cap} class={used >= cap * 0.9 ? "high" : ""} />
        ) : null}
      </dd>
    </div>
  );
}

export function AccountSection({
  account: { status, usage, problem, actions = [] },
  post,
}: {
  account: Account;
  post: (message: FromPage) => void;
}): VNode | null {
  if (!status) return null;
  return (
    <section aria-labelledby="account">
      <header>
        <h2 id="account">SleepyAI account</h2>
        <button type="button" onClick={() => post({ type: status.connected ? "manage" : "signIn" })}>
          {status.connected ? "Plans and top-ups" : "Sign in"}
        </button>
      </header>
      <p class="muted">{status.connected ? status.email : "Sign in to see your plan, balance and limits."}</p>
      {problem && <p role="alert">{problem}</p>}
      {actions.map(({ label, line, runnable }, index) => (
        <p key={line}>
          <button type="button" title={line} onClick={() => post({ type: "action", index })}>
            {runnable ? label : `Copy "${line}"`}
          </button>
        </p>
      ))}
      {usage && (
        <dl class="wide">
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
      )}
    </section>
  );
}
