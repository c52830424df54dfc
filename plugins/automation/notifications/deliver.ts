// Posts one message to one target.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, SleepyError } from "#kernel/api";
import type { Http } from "#kernel/contracts/http";
import type { Message } from "./message.ts";
import { LABELS, splitTopic, type Target } from "./targets.ts";

const [TIMEOUT_SECONDS, RETRY_DELAY_MS] = [5, 1000];
const [DEFAULT_PRIORITY, HIGH_PRIORITY] = [3, 4];
/** ntfy shows these as emoji. */
const NTFY_TAGS: Record<Message["event"], string> = {
  approval: "raised_hand",
  question: "question",
  limit: "pause_button",
  failed: "x",
  finished: "white_check_mark",
  test: "bell",
};

interface Failure {
  reason: string;
  mayPass: boolean;
}

/** Tries twice. Its error quotes neither the server's reply nor the network's error, which may repeat the secret address. */
export async function deliver(message: Message, target: Target, http: Http): Promise<void> {
  let failure = await post(message, target, http);
  if (failure?.mayPass) failure = await sleep(RETRY_DELAY_MS).then(() => post(message, target, http));
  if (failure)
    throw new SleepyError({
      code: "notification.failed",
      problem: `The notification did not reach ${LABELS[target.name]} at ${target.url.origin}. ${failure.reason}`,
    });
}

function requestFor(message: Message, { name, url }: Target): [URL, object] {
  if (name === "webhook") return [url, message];
  const { root, topic } = splitTopic(url);
  const { id, event, title, link } = message;
  const priority = event === "approval" || event === "question" ? HIGH_PRIORITY : DEFAULT_PRIORITY;
  // With a sequence id, a retry replaces a message that had arrived after all.
  const body = { topic, sequence_id: id, title, message: message.message, click: link };
  return [root, { ...body, priority, tags: [NTFY_TAGS[event]] }];
}

async function post(message: Message, target: Target, http: Http): Promise<Failure | undefined> {
  const [url, body] = requestFor(message, target);
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const response = await http.fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(target.token && { authorization: `Bearer ${target.token}` }) },
      body: JSON.stringify(body),
      // A redirect would send the message to a server that the user did not name, or turn it into a GET.
      redirect: "manual",
      signal,
    });
    await response.body?.cancel();
    return response.ok ? undefined : refusalOf(response.status);
  } catch (error) {
    if (signal.aborted)
      return { reason: `The server did not answer within ${TIMEOUT_SECONDS} seconds.`, mayPass: true };
    const code = error instanceof Error ? codeOf(error.cause) : undefined;
    return { reason: `The connection failed${code ? ` (${code})` : ""}.`, mayPass: true };
  }
}

function refusalOf(status: number): Failure {
  const mayPass = status >= 500 || status === 408 || status === 429;
  const advice = status === 401 || status === 403 ? " Check the access token." : mayPass ? "" : " Check the address.";
  return { reason: `The server answered with status ${status}.${advice}`, mayPass };
}
