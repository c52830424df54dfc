import { join } from "node:path";
import { inject, injectable, matchesWildcard, type PluginContext } from "#kernel/api";
import { HOST, type Host, SCOPE, type Scope } from "#kernel/contracts/kernel";
import { type ModelInfo, PROVIDERS } from "#kernel/contracts/models";
import { type Listing, PRICES, type Prices } from "#kernel/contracts/prices";
import { type ListedModel, priceAt, Snapshot } from "./snapshot.ts";

/** Behind an unknown gateway, only a model that nobody can host is taken to cost what its maker asks. */
const CLOSED_MODELS: [pattern: RegExp, maker: string][] = [
  [/^claude-/i, "anthropic"],
  [/^(gpt-(?!oss)|o[134]\b)/i, "openai"],
  [/^gemini-/i, "google"],
  [/^grok-/i, "x-ai"],
];

@injectable()
class PriceRegistry implements Prices {
  private readonly snapshot: Snapshot;
  private readonly found = new Map<string, Promise<ListedModel | undefined>>();

  constructor(
    @inject(HOST) host: Host,
    @inject(SCOPE) private readonly scope: Scope,
  ) {
    this.snapshot = new Snapshot(join(host.productRoot, "prices"));
  }

  async of(model: ModelInfo, promptTokens = 0, scope = this.scope): Promise<Listing> {
    const key = `${model.provider} ${model.address} ${model.id}`;
    if (!this.found.has(key)) this.found.set(key, this.find(model));
    const listed = await this.found.get(key);
    const [name, own] = [`${model.provider}/${model.id}`, scope.settings.get("prices")];
    const pattern = Object.keys(own).find((each) => matchesWildcard(name, each) || matchesWildcard(model.id, each));
    const price = own[name] ?? own[model.id] ?? own[pattern ?? ""] ?? model.price;
    return { price: price ?? (listed && priceAt(listed, promptTokens, Date.now())), contextWindow: listed?.window };
  }

  async listed(provider: string): Promise<ModelInfo[]> {
    // The registry also lists what a company resells through other APIs, as Google does Claude.
    const own = (await this.scope.contributions(PROVIDERS)).find(({ name }) => name === provider)?.data.models ?? ["*"];
    return this.snapshot
      .models((await this.registryId(provider)) ?? provider)
      .filter(({ id }) => own.some((pattern) => matchesWildcard(id, pattern)))
      .map((model) => ({
        provider,
        id: model.id,
        contextWindow: model.window,
        price: priceAt(model, 0, Date.now()),
        old: model.deprecated,
      }))
      .flatMap(({ old, ...model }) => (model.price && !old ? model : []));
  }

  private async find({ provider, id, address = "" }: ModelInfo): Promise<ListedModel | undefined> {
    const seller =
      (await this.registryId(provider)) ??
      this.snapshot
        .providers()
        .find((each) => address.startsWith("https:") && new RegExp(`^(?:${each.address})`).test(address))?.id;
    const bare = id.slice(id.lastIndexOf("/") + 1);
    if (seller) return this.snapshot.find(seller, id) ?? this.snapshot.find(seller, bare);
    const maker = CLOSED_MODELS.find(([pattern]) => pattern.test(bare))?.[1];
    return maker ? this.snapshot.find(maker, bare) : undefined;
  }

  /** Undefined for an endpoint, which is known by its address. */
  private async registryId(provider: string): Promise<string | undefined> {
    const providers = await this.scope.contributions(PROVIDERS);
    const isEndpoint = providers.some(
      ({ data }) => data.namedBy && provider in Object(this.scope.settings.get(data.namedBy)),
    );
    const data = providers.find(({ name }) => name === provider)?.data;
    return !data || data.catchAll || isEndpoint ? undefined : (data.registry ?? provider);
  }
}

export function activate(context: PluginContext): void {
  context.provide(PRICES, context.create(PriceRegistry));
}
