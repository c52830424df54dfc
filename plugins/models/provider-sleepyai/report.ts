import { fromParts } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { SleepyAiAccount } from "#kernel/contracts/sleepyai";

const UNKNOWN = "unknown";

type Format = (value: number | undefined) => string;

const usd: Format = (value) => value?.toLocaleString("en-US", { style: "currency", currency: "USD" }) ?? UNKNOWN;
const count: Format = (value) => value?.toLocaleString("en-US") ?? UNKNOWN;

function share(format: Format, used: number | undefined, cap: number | undefined): string {
  if (!cap) return format(used);
  return `${format(used)} of ${format(cap)}${used === undefined ? "" : ` (${Math.round((100 * used) / cap)}%)`}`;
}

export async function showAccount(
  account: SleepyAiAccount,
  { options, dialogs, signal }: CommandInput,
): Promise<CommandResult> {
  const status = await account.status();
  if (options.open) {
    await dialogs.openUrl(status.accountUrl);
    return { json: status };
  }
  const usage = await account.usage(signal, { fresh: true });
  const { monthly, freeTokens } = usage;
  const plan = usage.plan ?? status.plan;
  const rows = [
    ["SleepyAI account", status.email ?? UNKNOWN],
    ["Plan", plan ?? UNKNOWN],
    ["Balance", usd(usage.balance)],
    ["Monthly allowance", share(usd, monthly.spent, monthly.allowance)],
    ...usage.windows.map(({ period, spent, cap }) => [`Spent, ${period}`, share(usd, spent, cap)]),
    ["Free tokens today", share(count, freeTokens.usedToday, freeTokens.dailyLimit)],
    ["Requests per minute", count(usage.requestsPerMinute)],
    ["Plans and top-ups", status.accountUrl],
  ];
  return { ...fromParts({ rows }), json: { ...status, ...usage, plan } };
}
