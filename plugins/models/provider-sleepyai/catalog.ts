import type { ModelInfo, Price } from "#kernel/contracts/models";
import { type Fields, fieldsOf, numberOf, textOf } from "./fields.ts";

const CHAT_KINDS = ["chat-completion", "anthropic-responses"];
const MODALITY_FIELDS = ["modalities", "input_modalities", "output_modalities", "capabilities"];
const NOT_FOR_CHAT = /image|video|\btts|\bstt|whisper|embed|rerank|speech|audio/i;

const first = <Value>(
  entry: Fields,
  read: (value: unknown) => Value | undefined,
  ...keys: string[]
): Value | undefined => keys.map((key) => read(entry[key])).find((value) => value !== undefined);

const alphabetically = (a: ModelInfo, b: ModelInfo): number =>
  (a.label ?? a.id).localeCompare(b.label ?? b.id, "en", { sensitivity: "base", numeric: true }) ||
  a.id.localeCompare(b.id, "en");

/** The chat models in a catalog, A to Z. */
export function chatModelsIn(body: unknown): ModelInfo[] {
  const entries = Array.isArray(body) ? body : fieldsOf(body).data;
  const models = new Map<string, ModelInfo>();
  for (const entry of (Array.isArray(entries) ? entries : []).map(fieldsOf)) {
    const id = first(entry, textOf, "omniRouteModelId", "modelId", "id")?.replace(/^models\//, "");
    if (!id || models.has(id) || !isForChat(entry, id)) continue;
    const window = first(entry, numberOf, "contextWindow", "context_window", "context_length") ?? 0;
    const contextWindow = window > 0 ? window : undefined;
    models.set(id, { provider: "sleepyai", id, label: textOf(entry.name) ?? id, contextWindow, price: priceOf(entry) });
  }
  return [...models.values()].sort(alphabetically);
}

/** Auto: the lowest input plus output price. `models` is A to Z, which settles ties and a catalog with no prices. */
export function cheapest(models: ModelInfo[]): ModelInfo | undefined {
  const cost = ({ price }: ModelInfo): number =>
    price ? Number((price.input + price.output).toPrecision(12)) : Infinity;
  return models.reduce<ModelInfo | undefined>(
    (best, model) => (best && cost(best) <= cost(model) ? best : model),
    undefined,
  );
}

function isForChat(entry: Fields, id: string): boolean {
  const kind = first(entry, textOf, "modelType", "type", "model_type", "category", "kind");
  if (kind) return CHAT_KINDS.includes(kind.toLowerCase());
  return /text|chat/i.test(JSON.stringify(MODALITY_FIELDS.map((key) => entry[key]))) || !NOT_FOR_CHAT.test(id);
}

function priceOf(entry: Fields): Price | undefined {
  const [input, output, cacheRead, cacheWrite] = [
    ["inputPrice", "input_price"],
    ["outputPrice", "output_price"],
    ["cacheReadPrice", "cache_read_price"],
    ["cacheWritePrice", "cache_write_price"],
  ].map((keys) => {
    const price = first(entry, numberOf, ...keys);
    return price !== undefined && price >= 0 ? price : undefined;
  });
  return input === undefined || output === undefined ? undefined : { input, output, cacheRead, cacheWrite };
}
