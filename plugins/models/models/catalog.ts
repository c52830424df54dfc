import { loadWorking, messageOf, recordOf } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import {
  type CallOptions,
  type Complete,
  type Facts,
  isTier,
  type Model,
  MODEL_MIDDLEWARE,
  type ModelFacts,
  type ModelIdentity,
  type ModelInfo,
  type Models,
  type Provider,
  type RequestOutcome,
  type Tier,
} from "#kernel/contracts/models";
import type { Run } from "#kernel/contracts/runs";
import type { Session } from "#kernel/contracts/sessions";
import type { Settings } from "#kernel/contracts/settings";
import {
  configuredModel,
  isDefaultOutOfReach,
  isOutOfReach,
  outOfReach,
  reachableBy,
  saveDefaultModel,
} from "./editor-models.ts";
import { Inspections } from "./inspections.ts";
import { allConnected, type Choice, chooseByName, chooseDefault, type Source, sourcesOf } from "./sources.ts";
import { withoutStaleReasoning } from "./stale-reasoning.ts";
import { type InThread, modelBehindTier, modelForThread } from "./thread-provider.ts";
import { currentTiers, type TierHistory, tierHistory, tiersOf } from "./tiers.ts";
import { withPresentLoads } from "./tool-loads.ts";
import { withPortableSchemas } from "./tool-schemas.ts";
import { withWellFormedText } from "./well-formed.ts";

/** The failures that any request to the provider would have met. */
const PROVIDER_FAILURES = ["model.auth", "model.outage", "model.no-credit"];

export class Catalog implements Models {
  private readonly providers = new WeakMap<Model, Provider>();
  private readonly chains = new WeakMap<Run, Promise<Complete>>();
  private readonly tierHistories = new WeakMap<Run, Map<string, TierHistory>>();
  private readonly inspections = new Inspections();
  private readonly outcomes = new Map<string, RequestOutcome>();

  constructor(
    private readonly scope: Scope,
    private readonly facts: ModelFacts,
  ) {}

  async open(name?: string, run?: Run): Promise<Model> {
    if (!run || name?.trim()) return this.openFor(run, name);
    const { settings } = run;
    const wanted = {
      name: settings.get("model"),
      isOwn: settings.origin("model") === "flag",
      isFlagged: this.isFlagged,
    };
    return modelForThread(run, (named) => this.openFor(run, named), wanted);
  }

  async openInSession(session: Session | undefined, name?: string, { asNextRun = false } = {}): Promise<Model> {
    if (!session) return this.openFor(undefined, name);
    const { scope } = this;
    const model = session.setting("model") as string | undefined;
    const own = model === scope.settings.get("model") ? undefined : model;
    const picked = isTier(own) ? undefined : own;
    const place = { thread: session.thread, scope, agent: { name: session.setting("agent") }, picked };
    if (name || !asNextRun) return this.openFor(undefined, name ?? own, place);
    const { isFlagged } = this;
    const agent = await (await scope.get(AGENTS)).get(String(place.agent.name));
    const chosen = own ?? (isFlagged ? undefined : agent.model);
    const wanted = { name: chosen ?? model, isOwn: chosen !== undefined, isFlagged };
    return modelForThread(place, (named) => this.openFor(undefined, named ?? chosen, place), wanted);
  }

  async saveDefault(name: string, workspace: Workspace): Promise<void> {
    await saveDefaultModel(name, workspace, await sourcesOf(this.scope));
  }

  private get isFlagged(): boolean {
    return this.scope.settings.origin("model") === "flag";
  }

  private async openFor(
    run: Run | undefined,
    name: string | undefined,
    place: InThread | undefined = run,
  ): Promise<Model> {
    const scope = run?.scope ?? this.scope;
    const sources = reachableBy(run, await sourcesOf(scope));
    const wanted = name?.trim() || configuredModel(scope.settings, sources);
    const { source, id } = await this.choose(wanted, scope, sources, place);
    const isStandIn = !name && isDefaultOutOfReach(scope.settings, sources);
    const isNewThread = isStandIn && run?.thread.events.every(({ type }) => type !== "run-start");
    const provider = await source.load();
    const described: ModelInfo = { ...(await provider.describe?.(id)), provider: source.name, id };
    const { facts } = this;
    // Every step asks for it many times.
    let last: { known: Facts; window: number | undefined; info: ModelInfo } | undefined;
    const model: Model = {
      name: `${source.name}/${id}`,
      server: described.address && URL.canParse(described.address) ? new URL(described.address).host : undefined,
      notice: isNewThread
        ? `Your default model works only in VS Code's chat, so this thread uses ${source.name}/${id}.`
        : undefined,
      get info() {
        const [known, window] = [facts.of(described), scope.settings.get("contextWindow")];
        if (last?.known === known && last.window === window) return last.info;
        const info = withFacts(described, facts);
        last = { known, window, info: { ...info, contextWindow: window || info.contextWindow } };
        return last.info;
      },
      inspect:
        provider.inspect &&
        (async (signal) => {
          await facts.remember(described, { ...(await provider.inspect?.(id, signal)), inspectedAt: Date.now() });
          return facts.of(described);
        }),
      inspectOnce: () => this.inspections.inspectOnce(model),
      embed: provider.embed?.bind(provider, id),
      complete: async (request, options) => {
        const offered = (options.run?.settings ?? scope.settings).get("toolCalling");
        const tools = offered ? withPortableSchemas(request.tools) : [];
        return (await this.chainFor(options))(model, { ...request, tools }, options);
      },
    };
    this.providers.set(model, provider);
    return model;
  }

  async connected(): Promise<string[]> {
    return (await allConnected(await sourcesOf(this.scope))).map(({ name }) => name);
  }

  sources(): Promise<Source[]> {
    return sourcesOf(this.scope);
  }

  lastRequest(provider: string): RequestOutcome | undefined {
    return this.outcomes.get(provider);
  }

  async list(...[signal, onFailure, onListed]: Parameters<Models["list"]>): Promise<ModelInfo[]> {
    const lists = (await allConnected(await sourcesOf(this.scope))).map(async (source) => {
      try {
        const models = (await (await source.load()).listModels(signal)).map((info) => withFacts(info, this.facts));
        onListed?.(source.name, models);
        return models;
      } catch (error) {
        onFailure?.(source.name, error);
        return [];
      }
    });
    return (await Promise.all(lists)).flat();
  }

  async tiers(provider: string, run?: Run): Promise<Partial<Record<Tier, string>>> {
    return currentTiers(await this.tierHistoryOf(provider, run));
  }

  async tierOf({ provider, id }: ModelIdentity, run?: Run): Promise<Tier | undefined> {
    return (await this.tierHistoryOf(provider, run)).find(([, ids]) => ids.includes(id))?.[0];
  }

  /** A run keeps the tiers that it started with, even if the catalog is refreshed meanwhile. */
  private async tierHistoryOf(provider: string, run?: Run): Promise<TierHistory> {
    const known = (run && this.tierHistories.get(run)) ?? new Map<string, TierHistory>();
    if (run) this.tierHistories.set(run, known);
    if (!known.has(provider)) {
      const scope = run?.scope ?? this.scope;
      const source = (await sourcesOf(scope)).find(({ name }) => name === provider);
      known.set(provider, source ? await tierHistory(source, scope) : []);
    }
    return known.get(provider) ?? [];
  }

  /** A tier is that of the provider of the thread's model, else of the configured one. Where it has none, that model is used. */
  private async choose(name: string | undefined, scope: Scope, sources: Source[], place?: InThread): Promise<Choice> {
    const base = isTier(name)
      ? ((place && (await modelBehindTier(place))) ?? modelBelowTiers(scope.settings, sources))
      : name;
    if (base && isOutOfReach(base, sources)) throw outOfReach(base);
    const { source, id } = await (base ? chooseByName(base, sources, scope) : chooseDefault(sources, scope));
    return { source, id: (isTier(name) && (await tiersOf(source, scope))[name]) || id };
  }

  private chainFor({ run }: CallOptions): Promise<Complete> {
    if (!run) return this.buildChain();
    const chain = this.chains.get(run) ?? this.buildChain(run);
    this.chains.set(run, chain);
    return chain;
  }

  private async buildChain(run?: Run): Promise<Complete> {
    const middleware = await loadWorking(run?.scope ?? this.scope, MODEL_MIDDLEWARE, (error) =>
      run?.log.append({ type: "notice", level: "warning", text: messageOf(error), actions: recordOf(error).actions }),
    );
    return middleware.reduceRight((next, wrap) => wrap(next), this.send);
  }

  /** The end of the chain. Unlike `Model.complete`, it also sees the requests that middleware builds, such as summaries. */
  private readonly send: Complete = async (model, original, options) => {
    const request = withPresentLoads(withWellFormedText(original));
    const provider = this.providers.get(model);
    if (!provider) return model.complete(request, options);
    const { info } = model;
    const { actualId, ...reply } = await withoutStaleReasoning(request, (each) =>
      provider.complete(info.id, each, options),
    ).catch((failure: unknown) => {
      const error = recordOf(failure);
      if (PROVIDER_FAILURES.includes(error.code)) this.outcomes.set(info.provider, { at: Date.now(), error });
      throw failure;
    });
    this.outcomes.set(info.provider, { at: Date.now() });
    this.inspections.noteReply(model);
    // A provider that picks the model itself has already put its name in the reply.
    if (typeof actualId === "string" && reply.model === model.name && ![info.id, info.answeredAs].includes(actualId))
      await this.facts.remember(info, { answeredAs: actualId });
    return reply;
  };
}

/** `-m light` replaces the saved model, which still says whose light model is meant. */
function modelBelowTiers(settings: Settings, sources: Source[]): string | undefined {
  const name = configuredModel(settings, sources);
  return isTier(name) ? settings.below && modelBelowTiers(settings.below, sources) : name;
}

/** A configured window is used, unless the server has shown that it is smaller. */
function withFacts(info: ModelInfo, facts: ModelFacts): ModelInfo {
  const known = facts.of(info);
  const windows = [info.contextWindow, known.contextWindow].filter((size): size is number => Boolean(size));
  return {
    ...info,
    contextWindow: windows.length ? Math.min(...windows) : known.listedWindow,
    price: info.price ?? known.price,
    ...(known.actualId && { actualId: known.actualId }),
    ...(known.answeredAs && { answeredAs: known.answeredAs }),
  };
}
