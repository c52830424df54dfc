// Does for the chat's components what the extension does for them in VS Code.
import { batch, type Signal } from "@preact/signals";
import type { Draft, FromPage, ToPage } from "#kernel/contracts/chat";
import type { StoredImage } from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Undo } from "#kernel/contracts/tokens";
import { features } from "#ui/chat/features.ts";
import { tokensPerSecond } from "#ui/chat/speed.ts";
import { announcement, draft, failure, receive, state, thread, threadName } from "#ui/chat/store.ts";
import { enqueue, type Outgoing, startSending } from "./outbox.ts";
import { keepRefusal, takeRefusal } from "./refusals.ts";
import { pathOf, requestJson } from "./requests.ts";
import { store, stored } from "./storage.ts";
import { follow } from "./stream.ts";

/** Someone else has answered first, or this is a repeat. The thread shows what happened. */
const DONE_ALREADY = ["usage.no-approval", "usage.not-queued"];

let seen = 0;

const draftOf = (threadId: string): Draft => ({ text: stored<string>(`draft:${threadId}`) ?? "" });

async function answerQuery(threadId: string, name: string, input: unknown): Promise<unknown> {
  if (name === "earlier") return requestJson(pathOf(threadId, `earlier?before=${Number(input)}`));
  if (name !== "image") return undefined;
  const query = new URLSearchParams({ ...(input as StoredImage) });
  return (await requestJson<{ url?: string }>(pathOf(threadId, `image?${query}`))).url;
}

/** The newer way to copy is missing on a page that was not loaded over HTTPS. */
function copyText(text: string): void {
  if (isSecureContext) return void navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

function postMessage(message: FromPage): void {
  const threadId = thread.peek()?.id;
  if (!threadId) return;
  if (message.type === "intent") enqueue({ threadId, intent: message.intent, seen });
  if (message.type === "draft") store(`draft:${threadId}`, draft.peek().text || undefined);
  if (message.type === "copy") copyText(message.text);
  if (message.type === "query")
    void answerQuery(threadId, message.name, message.input)
      .catch(() => undefined)
      .then((value) => receive({ type: "answer", id: message.id, value }));
}

/** The text goes back to its thread's composer, and the reason waits until that thread is shown. */
function giveBack({ threadId, intent }: Outgoing, error: ErrorRecord): void {
  if (DONE_ALREADY.includes(error.code)) return;
  const text = "text" in intent && !("queueId" in intent) ? intent.text : "";
  if (threadId === thread.peek()?.id) return receive({ type: "failure", error, unsent: text ? { text } : undefined });
  store(`draft:${threadId}`, [text, draftOf(threadId).text].filter(Boolean).join("\n") || undefined);
  keepRefusal(threadId, error);
}

function show(message: ToPage): void {
  if ("events" in message) for (const event of message.events) if ("seq" in event) seen = event.seq;
  if (message.type !== "thread") return receive(message);
  const { id } = message;
  // After a lost connection, what the user was typing and reading stays.
  const [kept, error] = thread.peek()?.id === id ? [draft.peek(), failure.peek()] : [draftOf(id), undefined];
  receive({ ...message, draft: kept });
  failure.value = error;
}

export function showThread(id: string, refusal: Signal<ErrorRecord | undefined>): Undo {
  let dismissedAt: number | undefined;
  const stop = follow({
    path: () => pathOf(id, `events?anchor=${(thread.peek() && draft.peek().anchor) ?? ""}`),
    onRefusal(error) {
      refusal.value = error;
      keepRefusal(id);
    },
    onMessage(message) {
      if (message.type === "runs") return;
      refusal.value = undefined;
      batch(() => show(message));
      if (message.type !== "state") return;
      // Not before the state, because that of a running thread clears the failure.
      failure.value = takeRefusal(id) ?? failure.peek();
      const { running, approval, question } = message.state;
      if (running || approval || question || dismissedAt === seen) return;
      dismissedAt = seen;
      // If this is lost, the run only stays in the list.
      requestJson(pathOf(id, "dismiss"), {}).catch(() => undefined);
    },
  });
  return () => {
    stop();
    batch(() => {
      thread.value = state.value = threadName.value = tokensPerSecond.value = undefined;
      announcement.value = "";
    });
  };
}

export function startChatHost(): void {
  const keyboard = matchMedia("(pointer: fine)").matches;
  const own: typeof features = {
    editor: false,
    commands: false,
    settings: false,
    attachments: false,
    rewriting: false,
    keyboard,
  };
  Object.assign(features, own);
  Object.assign(globalThis, { pageHost: { postMessage, setState: () => undefined } });
  startSending(giveBack);
}
