import { batch, computed, signal } from "@preact/signals";
import type { Attachment, LiveEvent, ThreadEvent } from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Blocker, Draft, EditorContext, Stats, FolderInfo, ToPage, ViewState } from "../protocol.ts";
import { post, rememberThread, settleQuery } from "./bridge.ts";
import { measureSpeed } from "./speed.ts";
import { Transcript } from "./transcript.ts";

const ENDINGS = { done: "Finished.", failed: "Failed.", paused: "Paused.", cancelled: "Stopped." };
const UPDATES_CHANGES = new Set(["undo", "redo", "changes-kept"]);

export const blocker = signal<Blocker | undefined>(undefined);
export const thread = signal<{ id: string; transcript: Transcript } | undefined>(undefined);
export const state = signal<ViewState | undefined>(undefined);
/** Whether this window or another program is running the thread. */
export const busy = computed(() => Boolean(state.value?.running || state.value?.elsewhere));
export const stats = signal<Stats>({});
export const folderInfo = signal<FolderInfo | undefined>(undefined);
export const editorContext = signal<EditorContext>({});
export const draft = signal<Draft>({ text: "" });
/** Why the last thing that the user asked for could not start. */
export const failure = signal<ErrorRecord | undefined>(undefined);
/** For screen readers: finished turns and requests, never tokens. */
export const announcement = signal("");
/** Whether the view stays at the end of the thread. */
export const following = signal(true);
export const contextShown = signal(false);
/** Increases whenever the changes cards must be read again. */
export const changesVersion = signal(0);
export const pendingVersion = signal(0);

export function changeDraft(change: Partial<Draft>): void {
  draft.value = { ...draft.peek(), ...change };
  // JSON drops what is undefined.
  const cleared = (Object.keys(change) as (keyof Draft)[]).filter((key) => change[key] === undefined);
  const threadId = thread.peek()?.id;
  if (threadId) post({ type: "draft", threadId, change, cleared });
}

export function isSame(one: Attachment, other: Attachment): boolean {
  return one.label === other.label && one.ref?.value === other.ref?.value;
}

/** Puts input in the composer, ahead of whatever has been typed. */
export function compose({ text, attachments = [], replaces }: Draft): void {
  const typed = draft.peek();
  const others = (typed.attachments ?? []).filter((own) => !attachments.some((added) => isSame(own, added)));
  changeDraft({
    text: [text, typed.text].filter(Boolean).join("\n"),
    attachments: [...others, ...attachments.filter(({ automatic }) => !automatic)],
    replaces: replaces ?? typed.replaces,
  });
}

export function focusComposer(): void {
  document.getElementById("composer")?.focus();
}

export function copy(text: string): void {
  post({ type: "copy", text });
  announcement.value = "Copied.";
}

function notice(event: ThreadEvent | LiveEvent): void {
  measureSpeed(event);
  if (UPDATES_CHANGES.has(event.type)) changesVersion.value++;
  if (event.type === "run-start") announcement.value = "Working.";
  if (event.type === "run-end") announcement.value = `${ENDINGS[event.status]} ${event.error?.problem ?? ""}`;
  if (event.type === "approval-request") announcement.value = `Approval needed: ${event.title}`;
  if (event.type === "question") announcement.value = `Question: ${event.question}`;
}

function apply(message: ToPage): void {
  switch (message.type) {
    case "blocked":
      blocker.value = message.by;
      break;
    case "thread":
      if (message.id !== thread.value?.id) stats.value = {};
      thread.value = { id: message.id, transcript: new Transcript(message) };
      draft.value = message.draft;
      following.value = message.draft.anchor === undefined;
      blocker.value = failure.value = undefined;
      rememberThread(message.id);
      break;
    case "events":
      thread.value?.transcript.apply(message.events, following.value);
      message.events.forEach(notice);
      break;
    case "state":
      if (message.state.running && !state.value?.running) failure.value = undefined;
      state.value = message.state;
      break;
    case "stats":
      stats.value = message.stats;
      break;
    case "folderInfo":
      if (message.folderInfo.providers.length && !folderInfo.value?.providers.length) failure.value = undefined;
      folderInfo.value = message.folderInfo;
      break;
    case "editorContext":
      editorContext.value = message.context;
      break;
    case "output":
      thread.value?.transcript.addOutput(message.output);
      following.value = true;
      break;
    case "failure":
      failure.value = message.error;
      following.value = true;
      if (message.unsent) compose(message.unsent);
      break;
    case "compose":
      compose(message.input);
      break;
    case "answer":
      settleQuery(message.id, message.value);
      break;
    case "showContext":
      contextShown.value = true;
      break;
    case "changesUpdated":
      pendingVersion.value++;
      break;
    case "focus":
      // The composer may be drawn by this very batch.
      setTimeout(focusComposer);
  }
}

export function receive(message: ToPage): void {
  batch(() => apply(message));
}
