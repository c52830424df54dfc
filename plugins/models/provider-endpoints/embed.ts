import { SleepyError } from "#kernel/api";
import type { ChatEndpoint } from "#kernel/contracts/chat-completions";
import type { Http } from "#kernel/contracts/http";
import { headersOf } from "./endpoint.ts";

interface Answer {
  data?: { index?: number; embedding?: unknown }[];
}

const isVector = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);

export async function embed(
  endpoint: ChatEndpoint,
  model: string,
  input: string[],
  http: Http,
  signal: AbortSignal,
): Promise<number[][]> {
  const url = new URL(endpoint.baseUrl);
  url.pathname = url.pathname.replace(/\/?$/, "/embeddings");
  const response = await http.fetchBounded(url, {
    method: "POST",
    headers: headersOf(endpoint),
    body: JSON.stringify({ model, input, encoding_format: "float" }),
    redirect: "manual",
    signal,
  });
  const { data } = ((await response.json().catch(() => undefined)) ?? {}) as Answer;
  const vectors = (Array.isArray(data) ? data : [])
    .toSorted((one, other) => (one.index ?? 0) - (other.index ?? 0))
    .map(({ embedding }) => embedding);
  if (response.ok && vectors.length === input.length && vectors.every(isVector)) return vectors;
  throw new SleepyError({
    code: "model.no-embeddings",
    problem: `${endpoint.provider} returned no embeddings for "${model}" (HTTP ${response.status}).`,
    next: "Check that it is an embedding model, and that the server has it.",
  });
}
