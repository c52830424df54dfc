import { matchesWildcard, SleepyError } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import { PROVIDERS, type ProviderSource as Source } from "#kernel/contracts/models";
import { isDefaultOutOfReach, outOfReach } from "./editor-models.ts";
import { CONNECT, LIST, needs, noneConnected } from "./not-connected.ts";
import { tiersOf } from "./tiers.ts";

export type { Source };

export interface Choice {
  source: Source;
  id: string;
}

/** The names that the user gave come first, so that an endpoint may take a built-in provider's name. */
export async function sourcesOf(scope: Scope): Promise<Source[]> {
  const providers = await scope.contributions(PROVIDERS);
  const named = providers.flatMap((contribution) => {
    const { namedBy } = contribution.data;
    return Object.keys((namedBy && scope.settings.get(namedBy)) || {}).map((name): Source => ({
      name,
      data: {},
      plugin: contribution.plugin,
      async load() {
        const provider = await contribution.load();
        return provider.named?.(name) ?? provider;
      },
    }));
  });
  return [...named, ...providers.filter(({ name }) => !named.some((source) => source.name === name))];
}

const isConnected = async (source: Source): Promise<boolean> => (await source.load()).isConnected();

async function firstConnected(sources: Source[]): Promise<Source | undefined> {
  for (const source of sources) if (await isConnected(source)) return source;
  return undefined;
}

/** A broken provider is left out here, and reported when a model of its own is asked for. */
export async function allConnected(sources: Source[]): Promise<Source[]> {
  const connected = await Promise.all(sources.map((source) => isConnected(source).catch(() => false)));
  return sources.filter((_, index) => connected[index]);
}

/** The providers after it are not loaded. */
async function firstWorking(sources: Source[]): Promise<Source | undefined> {
  for (const source of sources) if (await isConnected(source).catch(() => false)) return source;
  return undefined;
}

/** LiteLLM has ids such as `bedrock/…` too, so a gateway that takes every name comes before a cloud that is not connected. */
async function servesPrefix(source: Source, sources: Source[]): Promise<boolean> {
  const provider = await source.load();
  if (await provider.isConnected()) return true;
  return (
    Boolean(await provider.isAvailable?.()) && !(await firstConnected(sources.filter(({ data }) => data.catchAll)))
  );
}

/** Ids contain slashes too, as in `openai/gpt-oss-20b`, so a prefix counts first only where that provider is connected. */
export async function chooseByName(name: string, sources: Source[], scope: Scope): Promise<Choice> {
  const prefixed = sources.find((source) => name.toLowerCase().startsWith(`${source.name.toLowerCase()}/`));
  if (prefixed && (await servesPrefix(prefixed, sources))) {
    const id = name.slice(prefixed.name.length + 1);
    if (id) return { source: prefixed, id };
    throw new SleepyError({
      code: "config.no-model",
      problem: `"${name}" has no model id after the slash.`,
      next: "Add the id of an available model.",
      actions: [CONNECT, LIST],
    });
  }
  if (prefixed?.data.ownsPrefix) throw await needs(name, prefixed, sources, scope);
  const owners = sources.filter(({ data }) => data.models?.some((pattern) => matchesWildcard(name, pattern)));
  const taker = await firstConnected([...sources.filter(({ data }) => data.catchAll), ...owners]);
  if (taker) return { source: taker, id: name };

  const mayBeAnId = !prefixed || (await prefixed.load()).isAvailable !== undefined;
  const [only, ...others] = mayBeAnId ? await allConnected(sources.filter(({ data }) => !data.models)) : [];
  if (only && !others.length) return { source: only, id: name };
  const implied = prefixed ? undefined : await chooseImplied(name, sources);
  if (implied && (await isConnected(implied.source))) return implied;
  const wanted = prefixed ?? (only ? undefined : (implied?.source ?? owners[0]));
  if (wanted) throw await needs(name, wanted, sources, scope);
  const connected = await allConnected(sources);
  if (!connected.length)
    throw await noneConnected("config.not-connected", `No provider is connected for the model "${name}".`, sources);
  throw new SleepyError({
    code: "config.ambiguous-model",
    problem: `It is not clear which provider serves "${name}".`,
    next: `Write it as ${connected.map((source) => `${source.name}/${name}`).join(" or ")}.`,
  });
}

async function chooseImplied(name: string, sources: Source[]): Promise<Choice | undefined> {
  const [, prefix, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (!prefix || !id) return undefined;
  for (const source of sources.filter(({ data }) => data.namedBy)) {
    const provider = await (await source.load()).implied?.(prefix.toLowerCase());
    if (provider) return { source: { name: prefix.toLowerCase(), data: {}, load: async () => provider }, id };
  }
  return undefined;
}

export async function chooseDefault(sources: Source[], scope: Scope): Promise<Choice> {
  const source = (await firstConnected(sources.filter(({ data }) => data.catchAll))) ?? (await firstWorking(sources));
  if (!source && isDefaultOutOfReach(scope.settings, sources)) throw outOfReach(scope.settings.get("model"));
  if (!source) throw await noneConnected("config.no-model", "No model is connected.", sources);
  const id = scope.settings.get("tiers")[source.name]?.medium ?? (await (await source.load()).defaultModel?.());
  const chosen = id ?? (await tiersOf(source, scope)).medium;
  if (chosen) return { source, id: chosen };
  throw new SleepyError({
    code: "config.no-model",
    problem: "No model is selected.",
    next: "Choose a model, set SLEEPYCODE_MODEL, or connect another provider.",
    actions: [CONNECT, { label: "Choose a model", command: ["model"] }, LIST],
  });
}
