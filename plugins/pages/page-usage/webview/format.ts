import { costText, type UsageTotal } from "#kernel/contracts/spending";

export const count = (amount: number): string => amount.toLocaleString();
export const compact = (amount: number): string =>
  amount.toLocaleString(undefined, { notation: "compact", maximumFractionDigits: 1 });
export const percent = (share: number): string => share.toLocaleString(undefined, { style: "percent" });

export function usd(amount: number): string {
  const maximumFractionDigits = amount && Math.abs(amount) < 0.1 ? 4 : 2;
  return amount.toLocaleString(undefined, { style: "currency", currency: "USD", maximumFractionDigits });
}

export const costOf = (total: UsageTotal): string => costText(total, usd);
