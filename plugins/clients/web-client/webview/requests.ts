import type { ErrorRecord } from "#kernel/contracts/problems";
import { forgetToken, token } from "./pairing.ts";

/** The server has answered, and would give the same answer again. Any other failure may be the connection's. */
export class Refusal extends Error {
  constructor(readonly record: ErrorRecord) {
    super(record.problem);
  }
}

const NO_CONNECTION = {
  code: "web.offline",
  problem: "Your computer did not answer.",
  next: "Check the connection, then try again.",
};

export const recordOf = (error: unknown): ErrorRecord => (error instanceof Refusal ? error.record : NO_CONNECTION);

export const pathOf = (id: string, name: string): string => `runs/${encodeURIComponent(id)}/${name}`;

/** With a `body`, it is a POST. */
export async function request(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const used = token.peek();
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${used}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
    // With no referrer, some browsers send the Origin "null".
    referrerPolicy: "same-origin",
    signal,
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON, and counts as a lost connection.
  const { error } = (await response.json()) as { error?: ErrorRecord };
  if (error?.code === "web.no-token") forgetToken(used);
  const mayPass = !error?.problem || response.status === 401 || response.status === 429;
  throw mayPass ? new Error(response.statusText) : new Refusal(error);
}

export async function requestJson<Result>(path: string, body?: object, signal?: AbortSignal): Promise<Result> {
  return (await (await request(path, body, signal)).json()) as Result;
}
