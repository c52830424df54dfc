import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ViewState } from "../protocol.ts";
import { post, send } from "./bridge.ts";
import { include, outgoingAttachments } from "./context-panel.tsx";
import { IconButton } from "./icon.tsx";
import { Menu } from "./menu.tsx";
import { Pickers } from "./pickers.tsx";
import {
  changeDraft,
  contextShown,
  draft,
  editorContext,
  failure,
  focusComposer,
  following,
  isSame,
  folderInfo,
  thread,
} from "./store.ts";
import { commandItems, useSuggestions } from "./suggestions.ts";
import { takeTransfer } from "./transfer.ts";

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
  const { attachments = [], replaces } = draft.value;
  const { selection } = editorContext.value;
  const chips = outgoingAttachments()
    .filter(({ automatic }) => !automatic)
    .map((attachment) => ({
      label: attachment.label,
      image: attachment.ref?.value.startsWith("data:") ? attachment.ref.value : undefined,
      remove(): void {
        changeDraft({ attachments: attachments.filter((other) => other !== attachment) });
        if (selection && isSame(selection, attachment)) include("selection", false);
      },
    }));
  if (replaces !== undefined)
    chips.unshift({
      label: "Replaces an earlier message",
      image: undefined,
      remove: () => changeDraft({ replaces: undefined }),
    });
  if (!chips.length) return null;
  return (
    <ul class="chips" aria-label="Attachments">
      {chips.map((chip, index) => (
        <li key={index} title={chip.label}>
          {chip.image && <img alt="" src={chip.image} />}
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

function placeholderOf({ question, running, elsewhere }: ViewState): string {
  if (elsewhere) return "You can continue when the other run ends";
  if (question) return "Your answer";
  return running ? "Queue a message, or steer this run" : "Describe a task";
}

function submit(state: ViewState, kind: "prompt" | "steer", text = draft.value.text.trim()): void {
  const { attachments: own = [], omit = [], replaces } = draft.value;
  if (!text && !own.length) return;
  const isCommand = text.startsWith("/");
  if (state.question && !isCommand) {
    changeDraft({ text: "" });
    send({ kind: "answer", text });
  } else {
    const input = { text, attachments: isCommand ? own : outgoingAttachments(), omit };
    // Emptied first: the first message changes where this thread's draft is kept.
    changeDraft({
      text: "",
      attachments: [],
      anchor: undefined,
      replaces: undefined,
      omit: omit.filter((key) => key !== "selection" && key !== "index"),
    });
    send(replaces === undefined || isCommand ? { kind, ...input } : { kind: "replace", seq: replaces, ...input });
  }
  failure.value = undefined;
  following.value = true;
  contextShown.value = false;
  focusComposer();
}

export function Composer({ state }: { state: ViewState }): VNode {
  const { text, attachments = [] } = draft.value;
  const field = useRef<HTMLTextAreaElement>(null);
  const [highlighted, caret, dismissed] = [useSignal(0), useSignal(0), useSignal(false)];
  const suggested = useSuggestions(folderInfo.value?.commands ?? [], text, caret.value, (to) => {
    [caret.value, highlighted.value] = [to, 0];
    requestAnimationFrame(() => field.current?.setSelectionRange(to, to));
  });
  const commands = commandItems(folderInfo.value?.commands ?? [], text, (line) => submit(state, "prompt", line));
  const items = dismissed.value ? [] : commands.length ? commands : suggested.items;
  const active = Math.min(highlighted.value, items.length - 1);

  const actionFor = ({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): (() => unknown) | undefined => {
    const item = items[active];
    if (shiftKey || altKey) return undefined;
    if (item) {
      const isCurrent = commands.length > 0 || suggested.fresh;
      const move = (by: number) => () => (highlighted.value = (active + by + items.length) % items.length);
      const inMenu: Partial<Record<string, () => unknown>> = {
        ArrowDown: move(1),
        ArrowUp: move(-1),
        Tab: () => isCurrent && (item.complete ? item.complete() : item.pick()),
        Enter: () => isCurrent && item.pick(),
        Escape: () => (dismissed.value = true),
      };
      return inMenu[key];
    }
    if (key === "Enter") return () => submit(state, ctrlKey || metaKey ? "steer" : "prompt");
    if (key === "Escape" && contextShown.value) return () => (contextShown.value = false);
    return key === "ArrowUp" && !text ? () => changeDraft({ text: lastPrompt() }) : undefined;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = event.isComposing ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const hasInput = text.trim() !== "" || attachments.length > 0;
  const queues = state.running && !state.question;

  return (
    <div class="composer">
      {items.length > 0 && <Menu items={items} active={active} />}
      <Chips />
      <div class="field">
        <textarea
          id="composer"
          data-thread={thread.value?.id}
          ref={field}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={items.length ? "menu" : undefined}
          aria-activedescendant={items.length ? `menu-${active}` : undefined}
          placeholder={placeholderOf(state)}
          value={text}
          onKeyDown={onKeyDown}
          onPaste={(event) => takeTransfer(event, event.clipboardData)}
          onInput={({ currentTarget }) => {
            [highlighted.value, dismissed.value, caret.value] = [0, false, currentTarget.selectionStart];
            changeDraft({ text: currentTarget.value });
          }}
        />
        <IconButton
          icon="attach"
          label="Context"
          expanded={contextShown.value}
          onClick={() => (contextShown.value = !contextShown.value)}
        />
      </div>
      <div class="controls">
        <Pickers state={state} />
        {queues && hasInput && (
          <IconButton icon="debug-step-into" label="Steer now (Ctrl+Enter)" onClick={() => submit(state, "steer")} />
        )}
        {(!state.running || hasInput) && (
          <IconButton
            icon={queues ? "list-ordered" : "send"}
            label={queues ? "Queue (Enter)" : "Send (Enter)"}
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
