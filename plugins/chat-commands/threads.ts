import { columns, formatProblem, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { ThreadEvent } from "#kernel/contracts/events";
import { SESSIONS } from "#kernel/contracts/sessions";
import { THREADS } from "#kernel/contracts/threads";
import { openChat } from "./session.ts";

const PICKABLE_THREADS = 100;

/** Swedish writes local time in the order of ISO 8601. */
const localTime = (at: number): string => new Date(at).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

export async function listThreads({ workspace, options: { limit } }: CommandInput): Promise<CommandResult> {
  if (limit !== undefined && !/^[1-9]\d*$/.test(String(limit)))
    throw new SleepyError({
      code: "usage.arguments",
      problem: `--limit needs a whole number above 0, but got "${String(limit)}".`,
    });
  const items = (await workspace.get(THREADS)).list(limit ? Number(limit) : undefined);
  const table = columns(items.map(({ id, updatedAt, name }) => [id, localTime(updatedAt), name]));
  return { text: table || "This folder has no threads yet.", json: { items, problems: [] } };
}

export async function showThread(input: CommandInput): Promise<CommandResult> {
  const [id] = input.args;
  const thread = id ? (await input.workspace.get(THREADS)).open(id) : (await openChat(input)).thread;
  const { header, path, events, problems } = thread;
  const titles = new Map<string, string>();
  const lines = thread.activeEvents.flatMap((event) => linesOf(event, titles));
  return {
    text: [
      `Thread ${thread.id}, started ${localTime(header.createdAt)}`,
      ...lines,
      ...problems.map(formatProblem),
    ].join("\n"),
    json: { id: thread.id, path, createdAt: header.createdAt, events, problems },
  };
}

function linesOf(event: ThreadEvent, titles: Map<string, string>): string[] {
  switch (event.type) {
    case "user":
      return ["", event.text.replace(/^/gm, "> "), ""];
    case "assistant":
      return event.text.trim() ? [event.text.trim()] : [];
    case "tool-start":
      titles.set(event.callId, event.title);
      return [];
    case "tool-result":
      return [`  [${event.status}] ${titles.get(event.callId) ?? event.refusal?.title ?? event.tool}`];
    case "notice":
      return [`  [${event.level}] ${event.text}`];
    case "run-end":
      return event.status === "done" ? [] : [`  [${event.status}] ${event.error?.problem ?? ""}`.trimEnd()];
    default:
      return [];
  }
}

export async function openThread({ workspace, dialogs, args }: CommandInput): Promise<CommandResult> {
  const threads = args.length ? [] : (await workspace.get(THREADS)).list(PICKABLE_THREADS);
  const choices = threads.map(({ id, name, updatedAt }) => ({
    value: id,
    label: name,
    description: localTime(updatedAt),
  }));
  const id = args[0] ?? (choices.length ? await dialogs.pick("Thread:", choices) : undefined);
  if (!id) return { text: choices.length ? undefined : "This folder has no threads yet." };
  return { switchTo: (await workspace.get(SESSIONS)).open(id, { attended: dialogs.interactive }) };
}

/** The model and agent carry over. The approval mode goes back to the setting. */
export async function newThread(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs } = input;
  const previous = await input.session();
  const next = (await workspace.get(SESSIONS)).create({ attended: dialogs.interactive });
  for (const key of ["model", "agent"])
    if (previous && previous.setting(key) !== next.setting(key)) next.choose({ [key]: previous.setting(key) });
  return { text: "Started a new thread.", switchTo: next };
}
