// A compact snapshot of the price registry, a file to a provider: the package itself takes longer to load than a run.
import { type ConditionalPrice, type MatchLogic, type ModelInfo, waitForUpdate } from "@pydantic/genai-prices";
import type { ListedModel, ListedProvider, Rate, Rates } from "../plugins/models/prices/snapshot.ts";

const escape = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

function patternOf(logic: MatchLogic): string {
  if ("or" in logic) return logic.or.map(patternOf).join("|");
  if ("and" in logic) return `^${logic.and.map((each) => `(?=.*?(?:${patternOf(each)}))`).join("")}`;
  if ("equals" in logic) return `^${escape(logic.equals)}$`;
  if ("starts_with" in logic) return `^${escape(logic.starts_with)}`;
  if ("ends_with" in logic) return `${escape(logic.ends_with)}$`;
  return "contains" in logic ? escape(logic.contains) : `(?:${logic.regex})`;
}

const minuteOf = (time: string): number => {
  const moment = new Date(`2000-01-01T${time}`);
  return moment.getUTCHours() * 60 + moment.getUTCMinutes();
};

function ratesOf({ prices, constraint }: ConditionalPrice): Rates {
  const rate = (key: string): Rate | undefined => {
    const price = prices[key];
    if (typeof price !== "object") return price;
    return [[0, price.base], ...price.tiers.map((tier): [number, number] => [tier.start, tier.price])];
  };
  // The registry gives a free model no prices at all.
  const free = Object.keys(prices).length ? undefined : 0;
  return {
    input: rate("input_mtok") ?? free,
    output: rate("output_mtok") ?? free,
    cacheRead: rate("cache_read_mtok"),
    cacheWrite: rate("cache_write_mtok"),
    from: constraint?.type === "start_date" ? Date.parse(constraint.start_date) : undefined,
    minutes:
      constraint?.type === "time_of_date"
        ? [minuteOf(constraint.start_time), minuteOf(constraint.end_time)]
        : undefined,
  };
}

function listed({ id, match, context_window, prices, deprecated }: ModelInfo): ListedModel {
  const rates = (Array.isArray(prices) ? prices : [{ prices }]).map(ratesOf);
  return { id, pattern: patternOf(match), window: context_window, rates, deprecated };
}

export async function priceFiles(): Promise<Record<string, string>> {
  const providers = (await waitForUpdate()) ?? [];
  const index = providers.map(({ id, api_pattern, fallback_model_providers }): ListedProvider => ({
    id,
    address: api_pattern,
    resells: fallback_model_providers,
  }));
  const files: [string, unknown][] = providers.map(({ id, models }) => [id, models.map(listed)]);
  files.push(["index", index]);
  return Object.fromEntries(
    files.map(([name, data]) => [`generated/assets/prices/${name}.json`, JSON.stringify(data)]),
  );
}
