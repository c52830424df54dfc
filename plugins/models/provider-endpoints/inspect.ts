import { json } from "node:stream/consumers";
import type { ChatEndpoint } from "#kernel/contracts/chat-completions";
import type { Http } from "#kernel/contracts/http";
import type { Facts, ModelInfo } from "#kernel/contracts/models";
import { headersOf } from "./endpoint.ts";

/** What Ollama gives a model when its version is too old to say. */
const OLLAMA_DEFAULT_WINDOW = 4096;

interface Answers {
  "/api/ps": { models?: { name?: string; model?: string; context_length?: number }[] };
  "/props": { default_generation_settings?: { n_ctx?: number } };
  "/api/v1/models": {
    models?: { key?: string; loaded_instances?: { id?: string; config?: { context_length?: number } }[] }[];
  };
  "/model/info": { data?: { model_name?: string; model_info?: { max_input_tokens?: number } }[] };
}

type Ask = <Path extends keyof Answers>(path: Path) => Promise<Answers[Path]>;

/** Each kind of server reports the active context window in its own place. The trained maximum is of no use, and is not read. */
const SERVERS: ((ask: Ask, id: string) => Promise<Facts | undefined>)[] = [
  async function ollama(ask, id) {
    const { models } = await ask("/api/ps");
    const names = [id, `${id}:latest`].map((name) => name.toLowerCase());
    const loaded = models?.find(({ name, model }) => names.includes((model ?? name ?? "").toLowerCase()));
    return models && { dropsSilently: true, contextWindow: loaded && (loaded.context_length ?? OLLAMA_DEFAULT_WINDOW) };
  },
  async function llamaCpp(ask) {
    return windowOf((await ask("/props")).default_generation_settings?.n_ctx);
  },
  async function lmStudio(ask, id) {
    const { models = [] } = await ask("/api/v1/models");
    const loaded = models.flatMap(({ key, loaded_instances = [] }) =>
      loaded_instances.filter((each) => key === id || each.id === id),
    );
    return windowOf(loaded[0]?.config?.context_length, true);
  },
  async function liteLlm(ask, id) {
    const { data } = await ask("/model/info");
    return windowOf(data?.find(({ model_name }) => model_name === id)?.model_info?.max_input_tokens);
  },
];

function windowOf(size: number | undefined, dropsSilently = false): Facts | undefined {
  return typeof size === "number" && size > 0 ? { contextWindow: size, dropsSilently } : undefined;
}

export async function inspect(
  endpoint: ChatEndpoint,
  listed: ModelInfo | undefined,
  modelId: string,
  http: Http,
  signal: AbortSignal,
): Promise<Facts> {
  const price = listed?.price;
  if (listed?.contextWindow) return { ...windowOf(listed.contextWindow), price };
  const headers = headersOf(endpoint);
  const ask = (async (path: string): Promise<unknown> => {
    const url = new URL(endpoint.baseUrl);
    url.pathname = url.pathname.replace(/(\/v1)?\/?$/, path);
    return json((await http.get(url.href, { headers, signal })).body);
  }) as Ask;
  const answers = await Promise.all(SERVERS.map((server) => server(ask, modelId).catch(() => undefined)));
  return { ...answers.find(Boolean), price };
}
