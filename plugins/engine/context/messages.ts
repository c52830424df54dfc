import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ifPresent, isTooDeep } from "#kernel/api";
import type { Attachment, EventOf, StoredImage, ThreadEvent } from "#kernel/contracts/events";
import type { Image, Message, ToolCall } from "#kernel/contracts/models";
import type { ApprovalRequest } from "#kernel/contracts/tools";

/** Turns events into messages. Each is made once, so that earlier messages are the same from step to step. */
export class MessageMaker {
  private readonly made = new WeakMap<ThreadEvent, Message>();

  messages(events: readonly ThreadEvent[], blobFolder: string): Message[] {
    const results = new Map<string, ThreadEvent>();
    for (const event of events) if (event.type === "tool-result") results.set(event.callId, event);
    const messages: Message[] = [];
    let asked: ApprovalRequest | undefined;
    for (const event of events) {
      if (event.type === "approval-request") asked = event;
      const message = event.type === "tool-result" ? undefined : this.messageOf(event, blobFolder, asked);
      if (message) messages.push(message);
      if (message?.role !== "assistant") continue;
      // Providers want every call answered, in order, straight after it.
      for (const call of message.calls) {
        const result = results.get(call.id);
        messages.push((result && this.messageOf(result, blobFolder)) ?? unanswered(call));
      }
    }
    return messages;
  }

  /** `asked` is the last request for approval before the event. */
  private messageOf(event: ThreadEvent, blobFolder: string, asked?: ApprovalRequest): Message | undefined {
    const known = this.made.get(event);
    if (known) return known;
    const message = event.type === "approval" ? noteOf(event, asked) : make(event, blobFolder);
    if (!message) return undefined;
    this.made.set(event, message);
    return message;
  }
}

function make(event: ThreadEvent, blobFolder: string): Message | undefined {
  switch (event.type) {
    case "user":
      return userMessage(event, blobFolder);
    case "reminder":
      return { role: "user", text: `<reminder>\n${event.text}\n</reminder>` };
    case "assistant": {
      const { text, calls, reasoning, replay } = event;
      return text.trim() || calls.length
        ? { role: "assistant", text, calls: calls.map(acceptable), reasoning, replay }
        : undefined;
    }
    case "tool-result":
      return {
        role: "tool",
        callId: event.callId,
        name: acceptableName(event.tool),
        text: [event.text || "(no output)", ...(event.attachments ?? []).map(enclose)].join("\n\n"),
        images: load([...(event.images ?? []), ...imagesOf(event.attachments)], blobFolder),
        failed: event.status !== "done",
      };
    default:
      return undefined;
  }
}

const imagesOf = (attachments: Attachment[] = []): StoredImage[] => attachments.flatMap(({ image }) => image ?? []);

/** It is the user's own message, because models distrust instructions in a tool's output. A rejection's note is its result. */
function noteOf({ approved, note, callId }: EventOf<"approval">, asked?: ApprovalRequest): Message | undefined {
  if (!approved || !note) return undefined;
  const call = asked?.callId === callId ? JSON.stringify(asked.title) : "the call";
  return { role: "user", text: `I approved ${call}, with this note:\n${note}` };
}

function userMessage({ text, attachments = [] }: EventOf<"user">, blobFolder: string): Message {
  const images = load(imagesOf(attachments), blobFolder);
  return { role: "user", text: [...attachments.map(enclose), text].join("\n\n"), images };
}

// The closing tag is broken wherever the attachment contains it, so that the attachment cannot look like the user's words.
function enclose({ label, text = "" }: Attachment): string {
  return `<attachment label=${JSON.stringify(label)}>\n${text.replace(/<\/(attachment)/gi, "<\\/$1")}\n</attachment>`;
}

function load(images: StoredImage[], blobFolder: string): Image[] | undefined {
  if (!images.length) return undefined;
  return images.flatMap(
    ({ mediaType, blob }) =>
      ifPresent(() => ({ mediaType, base64: readFileSync(join(blobFolder, basename(blob)), "base64") })) ?? [],
  );
}

function acceptableName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
}

/** One bad name or argument list in the history would make providers refuse every later request. */
function acceptable(call: ToolCall): ToolCall {
  let isObject = false;
  try {
    isObject = !isTooDeep(JSON.parse(call.arguments)) && call.arguments.trimStart().startsWith("{");
  } catch {
    // The call's result has told the model what was wrong.
  }
  return { ...call, name: acceptableName(call.name), arguments: isObject ? call.arguments : "{}" };
}

function unanswered({ id, name }: ToolCall): Message {
  return { role: "tool", callId: id, name, text: "This call was not run.", failed: true };
}
