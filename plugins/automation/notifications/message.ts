// What leaves this machine about a run.
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { spelledOut } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { RunNews, RunNewsKind } from "#kernel/contracts/notifications";
import { redacted, REDACTION } from "#kernel/contracts/redaction";
import { WEB_CLIENT } from "#kernel/contracts/web-client";

/** The body of a webhook request. Keys may be added; any other change needs a new version. */
export interface Message {
  version: 1;
  /** The same in a retry. */
  id: string;
  at: string;
  event: RunNewsKind | "test";
  title: string;
  message: string;
  thread?: string;
  task?: boolean;
  code?: string;
  link?: string;
  details?: { name: string; folder: string; text?: string };
}

/** Even in four-byte characters, these stay below the 4,096 bytes at which ntfy makes a message an attachment. */
const [MAX_NAME_CHARS, MAX_TEXT_CHARS] = [80, 500];

export const HEADLINES: Record<RunNewsKind, string> = {
  approval: "needs your approval",
  question: "has a question for you",
  limit: "has paused at a limit",
  failed: "has failed",
  finished: "has finished",
};

const stamp = (): Pick<Message, "version" | "id" | "at"> => ({
  version: 1,
  id: randomUUID(),
  at: new Date().toISOString(),
});

export function testMessage(): Message {
  return { ...stamp(), event: "test", title: "SleepyCode", message: "Notifications work." };
}

export async function messageAbout(news: RunNews, workspace: Workspace): Promise<Message> {
  const { kind, thread, isTask = false, code, note } = news;
  // The news matters more than its link or its details.
  const link = thread && (await linkTo(thread, workspace).catch(() => undefined));
  const details = workspace.settings.get("notificationDetails")
    ? await detailsOf(news, workspace).catch(() => undefined)
    : undefined;
  const lines = [details && `${details.folder}: ${details.name}`, details?.text, note, thread && `Thread ${thread}`];
  return {
    ...stamp(),
    event: kind,
    title: `A SleepyCode ${isTask ? "task" : "run"} ${HEADLINES[kind]}`,
    message: lines.filter(Boolean).join("\n") || "Open the task inbox to see why.",
    thread,
    task: isTask,
    code,
    link,
    details,
  };
}

async function linkTo(thread: string, workspace: Workspace): Promise<string | undefined> {
  return (await workspace.find(WEB_CLIENT))?.linkTo(thread);
}

/** Undefined if nothing can remove their secrets. */
async function detailsOf({ details: { name, text } }: RunNews, workspace: Workspace): Promise<Message["details"]> {
  const scope = await workspace.openRun();
  try {
    const redaction = await scope.find(REDACTION);
    if (!redaction) return undefined;
    redaction.scan?.();
    const oneLine = (whole: string): string => cut(redacted(whole, redaction).replace(/\s+/g, " "), MAX_NAME_CHARS);
    return {
      name: oneLine(name),
      folder: oneLine(basename(workspace.configRoot)),
      text: text && cut(spelledOut(redacted(text, redaction)), MAX_TEXT_CHARS),
    };
  } finally {
    await scope.dispose();
  }
}

/** It never cuts inside a character. */
function cut(text: string, length: number): string {
  const whole = text.trim();
  const start = Array.from(whole.slice(0, 2 * length))
    .slice(0, length)
    .join("");
  return start === whole ? whole : `${start}…`;
}
