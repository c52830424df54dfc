import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Price } from "#kernel/contracts/models";

/** One price, or prices for prompts longer than each number of tokens. */
export type Rate = number | [above: number, price: number][];

export interface Rates extends Partial<Record<keyof Price, Rate>> {
  /** In force from this time, or between these minutes of the UTC day. */
  from?: number;
  minutes?: [start: number, end: number];
}

export interface ListedModel {
  id: string;
  pattern: string;
  window?: number;
  deprecated?: boolean;
  /** The last that is in force applies. */
  rates: Rates[];
}

export interface ListedProvider {
  id: string;
  address: string;
  resells?: string[];
}

/** Reads the files that the build wrote, each when first needed. */
export class Snapshot {
  private readonly files = new Map<string, unknown>();

  constructor(private readonly folder: string) {}

  providers(): ListedProvider[] {
    return this.read("index") as ListedProvider[];
  }

  models(provider: string): ListedModel[] {
    return this.providers().some(({ id }) => id === provider) ? (this.read(provider) as ListedModel[]) : [];
  }

  find(provider: string, modelId: string): ListedModel | undefined {
    const resold = this.providers().find(({ id }) => id === provider)?.resells ?? [];
    return [provider, ...resold]
      .flatMap((each) => this.models(each))
      .find(({ pattern }) => new RegExp(pattern, "i").test(modelId));
  }

  private read(name: string): unknown {
    if (!this.files.has(name))
      this.files.set(name, JSON.parse(readFileSync(join(this.folder, `${name}.json`), "utf8")));
    return this.files.get(name);
  }
}

export function priceAt({ rates }: ListedModel, promptTokens: number, now: number): Price | undefined {
  const current = rates.findLast((each) => isInForce(each, now)) ?? rates[0];
  const [input, output, cacheRead, cacheWrite] = [
    current?.input,
    current?.output,
    current?.cacheRead,
    current?.cacheWrite,
  ].map((rate) => (Array.isArray(rate) ? (rate.findLast(([above]) => promptTokens > above) ?? rate[0])?.[1] : rate));
  return input === undefined || output === undefined ? undefined : { input, output, cacheRead, cacheWrite };
}

function isInForce({ from = 0, minutes }: Rates, now: number): boolean {
  if (!minutes) return now >= from;
  const [start, end] = minutes;
  const minute = (now / 60_000) % (24 * 60);
  return end < start ? minute >= start || minute < end : minute >= start && minute < end;
}
