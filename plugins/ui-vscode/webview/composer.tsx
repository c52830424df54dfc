import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { APPROVAL_MODES, type PageAction, type SlashCommand, type ViewState } from "../protocol.ts";
import { post, send } from "./bridge.ts";
import { Icon, IconButton } from "./icon.tsx";
import { matchingCommands, SlashMenu } from "./slash-menu.tsx";
import { changeDraft, draft, failure, focusComposer, following, surroundings, thread } from "./store.ts";

function Picker({ action, what, value }: { action: PageAction; what: string; value: string }): VNode {
  const label = `${what}: ${value}`;
  return (
    <button
      class={`quiet picker ${action}`}
      title={label}
      aria-label={label}
      aria-haspopup="listbox"
      onClick={() => post({ type: "action", name: action })}
    >
      <span class="clipped">{value}</span>
      <Icon name="chevron-down" />
    </button>
  );
}

function lastPrompt(): string {
  const row = thread.value?.transcript.rows.value.findLast(({ kind }) => kind === "user");
  return row?.kind === "user" ? row.event.text : "";
}

function placeholderOf({ question, running }: ViewState): string {
  if (question) return "Your answer";
  return running ? "Queue a follow-up, or steer" : "Describe a task";
}

export function Composer({ state }: { state: ViewState }): VNode {
  const { text, attachments = [] } = draft.value;
  const highlighted = useSignal(0);
  const dismissed = useSignal(false);
  const commands = dismissed.value ? [] : matchingCommands(surroundings.value?.commands ?? [], text);
  const active = Math.min(highlighted.value, commands.length - 1);

  const submit = (kind: "prompt" | "steer", words = text.trim()): void => {
    if (!words) return;
    const answering = state.question !== undefined;
    const kept = answering || (words.startsWith("/") && commands.length > 0) ? attachments : [];
    // Emptied first: the first message changes where this thread's draft is kept.
    changeDraft({ text: "", attachments: kept, row: undefined });
    send(
      answering ? { kind: "answer", text: words } : { kind, text: words, attachments: kept.length ? [] : attachments },
    );
    failure.value = undefined;
    following.value = true;
    focusComposer();
  };
  const complete = ({ name }: SlashCommand): void => changeDraft({ text: `/${name} ` });
  const pick = (command: SlashCommand): void =>
    command.usage.includes("<") ? complete(command) : submit("prompt", `/${command.name}`);

  const actionFor = ({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): (() => unknown) | undefined => {
    const command = commands[active];
    if (shiftKey || altKey) return undefined;
    if (command) {
      const move = (by: number) => () => (highlighted.value = (active + by + commands.length) % commands.length);
      const inMenu: Partial<Record<string, () => unknown>> = {
        ArrowDown: move(1),
        ArrowUp: move(-1),
        Tab: () => complete(command),
        Enter: () => pick(command),
        Escape: () => (dismissed.value = true),
      };
      return inMenu[key];
    }
    if (key === "Enter") return () => submit(ctrlKey || metaKey ? "steer" : "prompt");
    return key === "ArrowUp" && !text ? () => changeDraft({ text: lastPrompt() }) : undefined;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = event.isComposing ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const detach = (label: string): void => {
    changeDraft({ attachments: attachments.filter((other) => other.label !== label) });
    focusComposer();
  };
  const typed = text.trim() !== "";
  const busy = state.running && !state.question;

  return (
    <div class="composer">
      {commands.length > 0 && <SlashMenu commands={commands} active={active} onPick={pick} />}
      {attachments.length > 0 && (
        <ul class="chips" aria-label="Attachments">
          {attachments.map(({ label }) => (
            <li key={label}>
              <span class="clipped">{label}</span>
              <IconButton icon="close" label={`Remove ${label}`} onClick={() => detach(label)} />
            </li>
          ))}
        </ul>
      )}
      <textarea
        id="composer"
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={commands.length ? "slash-menu" : undefined}
        aria-activedescendant={commands.length ? `slash-${active}` : undefined}
        placeholder={placeholderOf(state)}
        value={text}
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }) => {
          [highlighted.value, dismissed.value] = [0, false];
          changeDraft({ text: currentTarget.value });
        }}
      />
      <div class="controls">
        <div class="pickers">
          <Picker action="pickAgent" what="Agent" value={state.agent} />
          <Picker action="pickModel" what="Model" value={state.model?.replace(/^[^/]+\//, "") || "Model"} />
          <Picker
            action="pickApprovalMode"
            what="Approvals"
            value={APPROVAL_MODES[state.approvalMode]?.label ?? state.approvalMode}
          />
        </div>
        {busy && typed && (
          <IconButton icon="debug-step-into" label="Steer now (Ctrl+Enter)" onClick={() => submit("steer")} />
        )}
        {(!state.running || typed) && (
          <IconButton
            icon={busy ? "list-ordered" : "send"}
            label={busy ? "Queue (Enter)" : "Send (Enter)"}
            onClick={() => submit("prompt")}
          />
        )}
        {state.running && (
          <IconButton icon="stop-circle" label="Stop" onClick={() => (send({ kind: "cancel" }), focusComposer())} />
        )}
      </div>
    </div>
  );
}
