import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { ViewState } from "#kernel/contracts/chat";
import { post, send } from "./bridge.ts";
import { features } from "./features.ts";
import { CancelsRequestBar, EarlierDraftBar, EditingBar, NotAnswerBar } from "./composer-bars.tsx";
import { IconButton } from "../icon.tsx";
import { Menu } from "./menu.tsx";
import { include, isSelection, outgoing } from "./outgoing.ts";
import { Pickers } from "./pickers.tsx";
import { useCommandItems } from "./slash-menu.ts";
import {
  changeDraft,
  closeDraft,
  contextShown,
  draft,
  failure,
  focusComposer,
  following,
  folderInfo,
  thread,
} from "./store.ts";
import { useSuggestions } from "./suggestions.ts";
import { takeTransfer } from "./transfer.ts";
import { Thumbnail } from "./user-content.tsx";

type SendKind = "prompt" | "steer";

const withKey = (label: string, key: string): string => (features.keyboard ? `${label} (${key})` : label);

function PlanNotice({ model = "" }: { model?: string }): VNode | null {
  const notice = folderInfo.value?.planNotices[model.split("/")[0] ?? ""];
  if (!notice) return null;
  return (
    <p class="plan-notice facts muted">
      {notice.text} ·{" "}
      <button class="link" onClick={() => post({ type: "runAction", words: notice.command })}>
        {notice.label}
      </button>
    </p>
  );
}

function Chips(): VNode | null {
  const { attachments = [] } = draft.value;
  const chips = outgoing()
    .attachments.filter(({ automatic }) => !automatic)
    .map((attachment) => ({
      label: attachment.label,
      image: attachment.ref?.value.startsWith("data:") ? attachment.ref.value : undefined,
      stored: attachment.image,
      remove(): void {
        changeDraft({ attachments: attachments.filter((other) => other !== attachment) });
        if (isSelection(attachment)) include("selection", false);
      },
    }));
  if (!chips.length) return null;
  return (
    <ul class="chips" aria-label="Attachments">
      {chips.map((chip, index) => (
        <li key={index} title={chip.label}>
          {chip.image && <img alt="" src={chip.image} />}
          {chip.stored && <Thumbnail image={chip.stored} label="" />}
          <span class="clipped">{chip.label}</span>
          <IconButton icon="close" label={`Remove ${chip.label}`} onClick={() => (chip.remove(), focusComposer())} />
        </li>
      ))}
    </ul>
  );
}

function lastPrompt(): string {
  const row = thread.value?.transcript.view.value.rows.findLast(({ kind }) => kind === "user");
  return row?.kind === "user" ? row.event.text : "";
}

function placeholderOf({ question, running }: ViewState): string {
  if (question) return "Your answer";
  return running ? "Queue a message, or steer this run" : "Describe a task";
}

function submit(state: ViewState, kind: SendKind, text = draft.value.text.trim()): void {
  const { attachments = [], omit = [], replaces } = draft.value;
  if (!text && attachments.every(({ automatic }) => automatic)) return;
  const message = outgoing(text);
  // A sent message that starts with a slash starts with a path, and so does its edit.
  const isCommand = features.commands && text.startsWith("/") && !message.fixedText?.startsWith("/");
  // Emptied first: the first message changes where this thread's draft is kept.
  closeDraft();
  changeDraft({ anchor: undefined, omit: omit.filter((key) => key === "file") });
  if (isCommand) send({ kind, ...message });
  else if (replaces !== undefined) send({ kind: "replace", seq: replaces, ...message });
  else if (state.question) send({ kind: "answer", callId: state.question.callId, ...message });
  else send({ kind, ...message });
  failure.value = undefined;
  following.value = true;
  contextShown.value = false;
  focusComposer();
}

interface Props {
  state: ViewState;
  /** A request waits in the log with no process, so a message would start a new turn in its place. */
  cancelsRequest?: boolean;
}

export function Composer({ state: given, cancelsRequest }: Props): VNode {
  const { text, attachments = [], replaces, earlier } = draft.value;
  // A message that was begun before a question arrived is not the answer to it.
  const isOlder = useMemo(() => signal(text.trim() !== ""), [given.question?.callId]);
  if (!text) isOlder.value = false;
  const state = isOlder.value ? { ...given, question: undefined } : given;
  const field = useRef<HTMLTextAreaElement>(null);
  const [highlighted, dismissed] = [useSignal(0), useSignal(false)];
  // Text that was put in the composer, and not typed, opens no mention menu.
  const typed = useSignal({ text: "", caret: 0 });
  const caret = typed.value.text === text ? typed.value.caret : 0;
  const suggested = useSuggestions(folderInfo.value?.commands ?? [], text, caret, (to) => {
    [typed.value, highlighted.value] = [{ text: draft.peek().text, caret: to }, 0];
    requestAnimationFrame(() => field.current?.setSelectionRange(to, to));
  });
  const commands = useCommandItems(folderInfo.value?.commands ?? [], text, (line) => submit(state, "prompt", line));
  const items = dismissed.value ? [] : commands.length ? commands : suggested.items;
  const active = Math.min(highlighted.value, items.length - 1);
  const isCurrent = commands.length > 0 || suggested.fresh;

  const chooseWith = (key: string, kind: SendKind): void => {
    const item = items[active];
    if (key === "Tab" && item?.complete) item.complete();
    else if (item) item.pick();
    else if (key === "Enter") submit(state, kind);
  };
  /** A key that was pressed while the menu still showed the items for earlier text. It acts once the menu is current. */
  const early = useSignal<{ key: string; kind: SendKind; text: string } | undefined>(undefined);
  useEffect(() => {
    const pressed = early.value;
    if (!pressed) return;
    const isWanted = pressed.text === text && !dismissed.value;
    if (isCurrent || !isWanted) early.value = undefined;
    if (isCurrent && isWanted) chooseWith(pressed.key, pressed.kind);
  }, [early.value, isCurrent, text, dismissed.value]);

  const actionFor = ({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): (() => unknown) | undefined => {
    const item = items[active];
    const kind = ctrlKey || metaKey ? "steer" : "prompt";
    if (shiftKey || altKey) return undefined;
    if (item) {
      const choose = (): unknown => (isCurrent ? chooseWith(key, kind) : (early.value = { key, kind, text }));
      const move = (by: number) => () => (highlighted.value = (active + by + items.length) % items.length);
      const inMenu: Partial<Record<string, () => unknown>> = {
        ArrowDown: move(1),
        ArrowUp: move(-1),
        Tab: choose,
        Enter: choose,
        Escape: () => (dismissed.value = true),
      };
      return inMenu[key];
    }
    if (key === "Enter") return () => submit(state, kind);
    if (key === "Escape" && contextShown.value) return () => (contextShown.value = false);
    if (key === "Escape" && replaces !== undefined) return closeDraft;
    return key === "ArrowUp" && !text ? () => changeDraft({ text: lastPrompt() }) : undefined;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = event.isComposing || !features.keyboard ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const hasInput = text.trim() !== "" || attachments.some(({ automatic }) => !automatic);
  const queues = state.running && !state.question;

  return (
    <div class="composer">
      {items.length > 0 && <Menu items={items} active={active} />}
      {replaces !== undefined && <EditingBar />}
      {cancelsRequest && <CancelsRequestBar />}
      {given.question && isOlder.value && <NotAnswerBar onAnswer={() => submit(given, "prompt")} />}
      {earlier && !lastPrompt() && <EarlierDraftBar earlier={earlier} />}
      <Chips />
      <div class="field">
        <textarea
          id="composer"
          data-thread={thread.value?.id}
          ref={field}
          aria-label="Message"
          aria-describedby={cancelsRequest ? "composer-warning" : undefined}
          aria-autocomplete="list"
          aria-controls={items.length ? "menu" : undefined}
          aria-activedescendant={items.length ? `menu-${active}` : undefined}
          placeholder={placeholderOf(state)}
          value={text}
          onKeyDown={onKeyDown}
          onPaste={(event) => features.attachments && takeTransfer(event, event.clipboardData)}
          onInput={({ currentTarget }) => {
            [highlighted.value, dismissed.value] = [0, false];
            typed.value = { text: currentTarget.value, caret: currentTarget.selectionStart };
            changeDraft({ text: currentTarget.value });
            // Once nothing is left of a message that was brought back, what follows is a new one.
            const isGone = !currentTarget.value && !attachments.some(({ automatic }) => !automatic);
            if (isGone && replaces === undefined) closeDraft();
          }}
        />
        {features.attachments && (
          <IconButton icon="attach" label="Attach files" onClick={() => post({ type: "pickFiles" })} />
        )}
      </div>
      <div class="controls">
        {features.settings && <Pickers state={state} />}
        {queues && hasInput && (
          <IconButton
            icon="debug-step-into"
            label={withKey("Steer now", "Ctrl+Enter")}
            onClick={() => submit(state, "steer")}
          />
        )}
        {(!state.running || hasInput) && (
          <IconButton
            icon={queues ? "list-ordered" : "send"}
            label={withKey(queues ? "Queue" : "Send", "Enter")}
            onClick={() => submit(state, "prompt")}
          />
        )}
        {state.running && (
          <IconButton icon="stop-circle" label="Stop" onClick={() => (send({ kind: "cancel" }), focusComposer())} />
        )}
      </div>
      <PlanNotice model={state.model} />
    </div>
  );
}
