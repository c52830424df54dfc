// Lines at the top of the composer that say what will happen to its text.
import type { VNode } from "preact";
import type { UserInput } from "#kernel/contracts/events";
import { Icon, IconButton } from "../icon.tsx";
import { features } from "./features.ts";
import { changeDraft, closeDraft, compose, focusComposer } from "./store.ts";

export function EditingBar(): VNode {
  return (
    <div class="editing line">
      <Icon name="edit" />
      <span class="clipped" title="When you send it, it replaces the earlier message and all that came after it.">
        Editing an earlier message
      </span>
      <IconButton icon="close" label="Cancel the edit (Escape)" onClick={() => (closeDraft(), focusComposer())} />
    </div>
  );
}

export function NotAnswerBar({ onAnswer }: { onAnswer: () => void }): VNode {
  return (
    <div class="composer-bar line">
      <span class="clipped" title="You began this message before the question was asked.">
        {features.keyboard ? "Enter queues this message" : "This message is not your answer"}
      </span>
      <button class="link" onClick={onAnswer}>
        Send as Answer
      </button>
    </div>
  );
}

export function CancelsRequestBar(): VNode {
  return (
    <p id="composer-warning" class="composer-bar notice">
      <Icon name="warning" />
      <span>A message cancels the waiting request. To answer it, use its note and buttons.</span>
    </p>
  );
}

export function EarlierDraftBar({ earlier }: { earlier: UserInput }): VNode {
  const close = (): void => {
    changeDraft({ earlier: undefined });
    focusComposer();
  };
  return (
    <div class="composer-bar line">
      <span class="clipped" title={earlier.text}>
        Not sent: {earlier.text || earlier.attachments?.[0]?.label}
      </span>
      <button class="link" onClick={() => (compose(earlier), close())}>
        Restore
      </button>
      <IconButton icon="close" label="Discard the earlier draft" onClick={close} />
    </div>
  );
}
