// A device may say what to do next. It may not loosen policy, change settings or have files read for it.
import { exactRequestId, isRecord, SleepyError } from "#kernel/api";
import { COMMANDS } from "#kernel/contracts/commands";
import type { UserInput } from "#kernel/contracts/events";
import type { Intent } from "#kernel/contracts/sessions";
import { badRequest } from "../server/http.ts";
import type { OpenThread } from "./open-threads.ts";

type Fields = Record<string, unknown>;

function textOf(fields: Fields, name: string): string {
  const value = fields[name];
  if (typeof value === "string" && value.trim()) return value;
  throw badRequest(`The intent needs the text "${name}".`);
}

async function messageOf(fields: Fields, { workspace }: OpenThread): Promise<UserInput> {
  const text = textOf(fields, "text");
  const word = /^\s*\/(\S+)/.exec(text)?.[1]?.toLowerCase();
  const commands = word ? await (await workspace.get(COMMANDS)).list("slash") : [];
  if (commands.some(({ name }) => name.toLowerCase().split(" ")[0] === word))
    throw new SleepyError({
      code: "web.forbidden",
      problem: `Commands such as /${word} do not run from this page.`,
      next: "Use a terminal or VS Code, or say what you want in words.",
    });
  // Only the mentions in `typed` are attached.
  return { text, typed: "" };
}

function decisionOf(fields: Fields, { session }: OpenThread): Intent {
  const { approved, note } = fields;
  if (typeof approved !== "boolean") throw badRequest('The intent needs "approved", which is true or false.');
  const [callId, request] = [textOf(fields, "callId"), session.state().approval?.request];
  if (!request || callId !== exactRequestId(request))
    throw new SleepyError({ code: "usage.no-approval", problem: "That request is no longer waiting." });
  return { kind: "decide", callId, approved, note: note ? textOf(fields, "note") : undefined };
}

/** The waiting message is sent as it was written, with what the user attached to it elsewhere. */
function queuedPrompt(queueId: string, { session }: OpenThread): Intent {
  const queued = session.state().queue.find(({ id }) => id === queueId);
  if (!queued) throw new SleepyError({ code: "usage.not-queued", problem: "That message is no longer waiting." });
  const { id: _id, steer: _steer, held: _held, ...message } = queued;
  return { kind: "prompt", ...message, queueId };
}

/** Builds a new intent from the fields that are allowed. Any others are left out. */
export async function allowedIntent(sent: unknown, open: OpenThread): Promise<Intent> {
  const fields = isRecord(sent) ? sent : {};
  const { kind } = fields;
  if (kind === "prompt" && fields.queueId) return queuedPrompt(textOf(fields, "queueId"), open);
  switch (kind) {
    case "prompt":
    case "steer":
      return { kind, ...(await messageOf(fields, open)) };
    case "answer":
      return { kind, callId: textOf(fields, "callId"), ...(await messageOf(fields, open)) };
    case "decide":
      return decisionOf(fields, open);
    case "unqueue":
      return { kind, id: textOf(fields, "id") };
    case "resume":
    case "cancel":
      return { kind };
    default:
      throw badRequest('The intent\'s "kind" must be prompt, steer, answer, decide, unqueue, resume or cancel.');
  }
}
