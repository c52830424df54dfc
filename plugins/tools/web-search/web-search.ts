import { didYouMean, inject, injectable, messageOf, SleepyError } from "#kernel/api";
import { HTTP, type Http } from "#kernel/contracts/http";
import type { Run } from "#kernel/contracts/runs";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { SEARCH_ENGINES, type SearchEngine } from "#kernel/contracts/web-search";

const ENGINE_MS = 20_000;

interface Ready {
  name: string;
  engine: SearchEngine;
  address: string;
  key: string;
}

async function readyEngines({ scope, settings }: Run, secrets: Secrets): Promise<Ready[]> {
  const all = await scope.contributions(SEARCH_ENGINES);
  const names = all.map(({ name }) => name);
  const chosen =
    settings
      .get("searchProvider")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? names;
  const ready: Ready[] = [];
  for (const name of chosen) {
    const found = all.find((each) => each.name === name);
    if (!found)
      throw new SleepyError({
        code: "config.search",
        problem: `The searchProvider setting lists "${name}", which is not a known search engine.${didYouMean(name, names)}`,
      });
    const [engine, variables] = [await found.load(), found.data.keyVariables ?? []];
    const address = engine.address(settings);
    const key = (await Promise.all(variables.map((variable) => secrets.get(variable)))).find(Boolean) ?? "";
    if (address && !/^https?:\/\/[^/]/i.test(address))
      throw new SleepyError({
        code: "config.search",
        problem: `The address of ${name}, ${address}, must start with http:// or https://.`,
      });
    if (address && (key || !variables.length)) ready.push({ name, engine, address, key });
  }
  if (ready.length) return ready;
  throw new SleepyError({
    code: "config.search",
    problem: `None of these search engines is set up: ${chosen.join(", ")}.`,
    next: "The user can set searxngUrl, or add a search API key.",
    actions: [{ label: "Set a search key", command: ["search-key"] }],
  });
}

type Input = ToolInputs["web_search"];

@injectable()
export class WebSearch implements Tool<Input> {
  constructor(
    @inject(HTTP) private readonly http: Http,
    @inject(SECRETS) private readonly secrets: Secrets,
  ) {}

  async prepare({ query, count = 8 }: Input, run: Run): Promise<Plan> {
    const { http, secrets } = this;
    const engines = await readyEngines(run, secrets);
    return {
      title: `Search the web for ${query}`,
      effects: engines.map(({ address }) => ({ kind: "network", host: new URL(address).hostname })),
      async execute({ signal }) {
        const failures: string[] = [];
        for (const { name, engine, address, key } of engines) {
          const limit = AbortSignal.timeout(ENGINE_MS);
          const fetch: Http["fetch"] = (url, init) =>
            http.fetchBounded(url, { ...init, redirect: "manual", signal: AbortSignal.any([signal, limit]) });
          try {
            const hits = (await engine.search({ query, count, address, key, fetch })).slice(0, count);
            const listed = hits.map(({ title, url, snippet = "" }) => `${title}\n${url}\n${snippet}`.trim());
            return {
              text: [...failures, hits.length ? `From ${name}:` : `${name} found nothing.`, ...listed].join("\n\n"),
            };
          } catch (error) {
            signal.throwIfAborted();
            failures.push(`${name} failed: ${messageOf((error instanceof TypeError && error.cause) || error)}`);
          }
        }
        return { text: failures.join("\n"), failed: true };
      },
    };
  }
}
