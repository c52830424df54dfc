import { batch, computed, signal } from "@preact/signals";
import {
  type Attachment,
  type LiveEvent,
  MOVED_TO_BACKGROUND,
  type ThreadEvent,
  type UserInput,
} from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Blocker, Draft, EditorContext, Stats, FolderInfo, ToPage, ViewState } from "#kernel/contracts/chat";
import { post, rememberThread, settleQuery } from "./bridge.ts";
import { features } from "./features.ts";
import { fillPicker, openPicker } from "./open-picker.ts";
import { measureSpeed } from "./speed.ts";
import { MOVED_NOTICE, Transcript } from "./transcript.ts";

const ENDINGS = { done: "Finished.", failed: "Failed.", paused: "Paused.", cancelled: "Stopped." };
const UPDATES_CHANGES = new Set(["undo", "redo", "changes-kept"]);

export const blocker = signal<Blocker | undefined>(undefined);
export const thread = signal<{ id: string; transcript: Transcript } | undefined>(undefined);
export const threadName = signal<string | undefined>(undefined);
export const state = signal<ViewState | undefined>(undefined);
/** Whether this window or another program is running the thread. */
export const busy = computed(() => Boolean(state.value?.running));
export const stats = signal<Stats>({});
export const folderInfo = signal<FolderInfo | undefined>(undefined);
export const editorContext = signal<EditorContext>({});
export const draft = signal<Draft>({ text: "" });
export const editedMessage = computed(() => draft.value.replaces);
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

function isSame(one: Attachment, other: Attachment): boolean {
  return (
    one.label === other.label &&
    one.ref?.value === other.ref?.value &&
    one.text === other.text &&
    one.image?.blob === other.image?.blob
  );
}

/** `input` goes ahead of what has been typed. */
function joined({ text, attachments = [], fixedText }: UserInput, typed: UserInput = { text: "" }): UserInput {
  // A message that was sent keeps the file that was open then. For any other, the editor adds the one that is open now.
  const added = fixedText === undefined ? attachments.filter(({ automatic }) => !automatic) : attachments;
  const others = (typed.attachments ?? []).filter((own) => !added.some((each) => isSame(own, each)));
  const fixed = [fixedText, typed.fixedText].filter((each) => each !== undefined);
  return {
    text: [text, typed.text].filter(Boolean).join("\n"),
    attachments: [...others, ...added],
    fixedText: fixed.length ? fixed.join("\n") : undefined,
  };
}

/** Puts input in the composer. If it is to be `alone`, as for an edit, the draft is put aside until it is sent. */
export function compose(input: Draft, { alone = input.replaces !== undefined } = {}): void {
  const typed = draft.peek();
  if (!alone) return changeDraft(joined(input, typed));
  const { text, attachments, fixedText } = typed.aside ?? typed;
  changeDraft({ ...joined(input), replaces: input.replaces, aside: { text, attachments, fixedText } });
}

/** A message that was refused does not join an edit, which the user may cancel. */
function giveBack(unsent: Draft): void {
  const { aside } = draft.peek();
  if (aside && unsent.replaces === undefined) changeDraft({ aside: joined(unsent, aside) });
  else compose(unsent);
}

/** Empties the composer. If a message was being edited, the draft from before comes back. */
export function closeDraft(): void {
  const { text = "", attachments = [], fixedText } = draft.peek().aside ?? {};
  changeDraft({ text, attachments, fixedText, replaces: undefined, aside: undefined });
}

/** A selection that is switched off stays off until it changes. A look at another file does not change it. */
function followEditor(context: EditorContext): void {
  const { file, selectionId } = context;
  const { selectionOff } = draft.peek();
  editorContext.value = context;
  if (selectionOff === undefined || selectionOff === selectionId || !file) return;
  if (selectionOff.startsWith(`${file.label}:`)) changeDraft({ selectionOff: undefined });
}

export function focusComposer(): void {
  if (features.keyboard) document.getElementById("composer")?.focus();
}

export function copy(text: string): void {
  post({ type: "copy", text });
  announcement.value = "Copied.";
}

function notice(event: ThreadEvent | LiveEvent): void {
  measureSpeed(event);
  if (UPDATES_CHANGES.has(event.type)) changesVersion.value++;
  if (event.type === "run-start") announcement.value = "Working.";
  if (event.type === "run-end")
    announcement.value =
      event.error?.code === MOVED_TO_BACKGROUND
        ? MOVED_NOTICE
        : `${ENDINGS[event.status]} ${event.error?.problem ?? ""}`;
  if (event.type === "approval-request") announcement.value = `Approval needed: ${event.title}`;
  if (event.type === "question") announcement.value = `Question: ${event.question}`;
}

function apply(message: ToPage): void {
  switch (message.type) {
    case "blocked":
      blocker.value = message.by;
      break;
    case "thread":
      if (message.id !== thread.value?.id) [stats.value, announcement.value] = [{}, ""];
      thread.value = { id: message.id, transcript: new Transcript(message) };
      draft.value = message.draft;
      following.value = message.draft.anchor === undefined;
      blocker.value = failure.value = undefined;
      rememberThread(message.id, message.place);
      break;
    case "events":
      thread.value?.transcript.apply(message.events, following.value);
      message.events.forEach(notice);
      break;
    case "state":
      if (message.state.running && !state.value?.running) failure.value = undefined;
      state.value = message.state;
      break;
    case "threadName":
      threadName.value = message.name;
      break;
    case "stats":
      stats.value = message.stats;
      break;
    case "folderInfo":
      if (message.folderInfo.providers.length && !folderInfo.value?.providers.length) failure.value = undefined;
      folderInfo.value = message.folderInfo;
      break;
    case "editorContext":
      followEditor(message.context);
      break;
    case "openPicker":
      openPicker(message.picker);
      break;
    case "pickerContent":
      fillPicker(message.picker, message.content);
      break;
    case "output":
      thread.value?.transcript.addOutput(message.output);
      following.value = true;
      break;
    case "failure":
      failure.value = message.error;
      following.value = true;
      if (message.unsent) giveBack(message.unsent);
      break;
    case "compose":
      compose(message.input);
      break;
    case "draft":
      draft.value = { ...message.draft, anchor: draft.peek().anchor };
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
