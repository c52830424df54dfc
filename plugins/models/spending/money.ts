import type { Price, Usage } from "#kernel/contracts/models";

export function costOf({ input, output, cacheRead = 0, cacheWrite = 0 }: Usage, price: Price): number {
  const millionths =
    Math.max(0, input - cacheRead - cacheWrite) * price.input +
    cacheRead * (price.cacheRead ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input) +
    output * price.output;
  return Number((millionths / 1e6).toPrecision(12));
}

/** Two decimals, or four where the amount needs them. */
export function dollars(amount: number): string {
  return amount > 0 && amount < 0.0001 ? "<$0.0001" : `$${amount.toFixed(4).replace(/0{1,2}$/, "")}`;
}
