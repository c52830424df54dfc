import type { Workspace } from "#kernel/contracts/kernel";
import { SLEEPYAI_ACCOUNT } from "#kernel/contracts/sleepyai";

const ACCOUNT_MS = 15_000;

const usd = (amount: number): string => `$${amount.toFixed(2)}`;

/** The SleepyAI plan, its balance and the limit that is closest to being reached, in one line. */
export async function accountLine(workspace: Workspace): Promise<string> {
  // Usage & Billing, which the line opens, says what went wrong.
  const usage = await (
    await workspace.find(SLEEPYAI_ACCOUNT)
  )
    ?.usage(AbortSignal.timeout(ACCOUNT_MS))
    .catch(() => undefined);
  if (!usage) return "SleepyAI · balance unknown";
  const { plan, balance, windows, monthly } = usage;
  const [nearest] = [...windows, { period: "month", spent: monthly.spent, cap: monthly.allowance }]
    .flatMap(({ period, spent, cap }) => (cap && spent !== undefined ? { period, spent, cap } : []))
    .sort((a, b) => b.spent / b.cap - a.spent / a.cap);
  const facts = [
    plan ? `SleepyAI ${plan}` : "SleepyAI",
    balance !== undefined && `${usd(balance)} balance`,
    nearest && `${usd(nearest.spent)} of ${usd(nearest.cap)} spent (${nearest.period})`,
  ];
  return facts.filter(Boolean).join(" · ");
}
