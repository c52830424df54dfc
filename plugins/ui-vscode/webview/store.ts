import { batch, signal } from "@preact/signals";
import type { LiveEvent, ThreadEvent, UserInput } from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Blocker, Draft, Surroundings, ToPage, ViewState } from "../protocol.ts";
import { post } from "./bridge.ts";
import { Transcript } from "./transcript.ts";

const ENDINGS = { done: "Finished.", failed: "Failed.", paused: "Paused.", cancelled: "Stopped." };

export const blocker = signal<Blocker | undefined>(undefined);
export const thread = signal<{ id: string; transcript: Transcript } | undefined>(undefined);
export const state = signal<ViewState | undefined>(undefined);
export const surroundings = signal<Surroundings | undefined>(undefined);
export const draft = signal<Draft>({ text: "" });
/** Why the last thing that the user asked for could not start. */
export const failure = signal<ErrorRecord | undefined>(undefined);
/** For screen readers: finished turns and requests, never tokens. */
export const announcement = signal("");
/** Whether the view keeps to the end of the thread. */
export const following = signal(true);

export function changeDraft(change: Partial<Draft>): void {
  draft.value = { ...draft.peek(), ...change };
  if (thread.value) post({ type: "draft", threadId: thread.value.id, draft: draft.value });
}

/** Puts input back in the composer, ahead of whatever has been typed since. */
export function restoreInput({ text, attachments = [] }: UserInput): void {
  const typed = draft.peek();
  changeDraft({
    text: [text, typed.text].filter(Boolean).join("\n"),
    attachments: [...attachments, ...(typed.attachments ?? [])],
  });
}

export function focusComposer(): void {
  document.getElementById("composer")?.focus();
}

function announce(event: ThreadEvent | LiveEvent): void {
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
      thread.value = { id: message.id, transcript: new Transcript() };
      thread.value.transcript.apply(message.events);
      draft.value = message.draft;
      following.value = message.draft.row === undefined;
      blocker.value = failure.value = undefined;
      break;
    case "events":
      thread.value?.transcript.apply(message.events);
      message.events.forEach(announce);
      break;
    case "state":
      if (message.state.running && !state.value?.running) failure.value = undefined;
      state.value = message.state;
      break;
    case "surroundings":
      if (message.surroundings.connected && !surroundings.value?.connected) failure.value = undefined;
      surroundings.value = message.surroundings;
      break;
    case "output":
      thread.value?.transcript.add({ kind: "output", title: message.title, text: message.text });
      break;
    case "failure":
      failure.value = message.error;
      if (message.unsent) restoreInput(message.unsent);
      break;
    case "attach": {
      const others = (draft.value.attachments ?? []).filter(({ label }) => label !== message.attachment.label);
      changeDraft({ attachments: [...others, message.attachment] });
      break;
    }
    case "focus":
      // The composer may be drawn by this very batch.
      setTimeout(focusComposer);
  }
}

export function receive(message: ToPage): void {
  batch(() => apply(message));
}
