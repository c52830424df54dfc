import type { VNode } from "preact";
import type { QueuedMessage } from "#kernel/contracts/events";
import { send } from "./bridge.ts";
import { features } from "./features.ts";
import { Icon, IconButton } from "../icon.tsx";
import { busy, compose, draft, focusComposer, following, state } from "./store.ts";

function Waiting({ message }: { message: QueuedMessage }): VNode {
  const { id, steer, held, ...input } = message;
  const isStopped = held || !(busy.value || state.value?.approval);
  const labels = (input.attachments ?? []).flatMap(({ label, automatic }) => (automatic ? [] : label));
  const sendNow = (): void => {
    send({ kind: "prompt", ...input, queueId: id });
    following.value = true;
    focusComposer();
  };
  const remove = (): void => {
    send({ kind: "unqueue", id });
    focusComposer();
  };
  const edit = (): void => {
    remove();
    compose({ ...input, fixedText: input.fixedText ?? "" }, { alone: true });
  };
  return (
    <li>
      <span class="muted">{isStopped ? "Not sent" : steer ? "Steering" : "Queued"}</span>
      <span class="clipped" title={input.text}>
        {input.text || labels.join(", ")}
      </span>
      {labels.length > 0 && (
        <span class="attached muted" title={labels.join("\n")}>
          <Icon name="attach" />
          {labels.length}
          <span class="unseen"> attached: {labels.join(", ")}</span>
        </span>
      )}
      {isStopped && <IconButton icon="send" label="Send this message" onClick={sendNow} />}
      {features.rewriting && (
        <IconButton
          icon="edit"
          label="Remove from the queue and edit"
          disabled={draft.value.aside !== undefined}
          onClick={edit}
        />
      )}
      <IconButton icon="close" label="Discard this message" onClick={remove} />
    </li>
  );
}

export function Queue({ items }: { items: QueuedMessage[] }): VNode | null {
  if (!items.length) return null;
  return (
    <ul class="queue" aria-label="Waiting messages">
      {items.map((item) => (
        <Waiting key={item.id} message={item} />
      ))}
    </ul>
  );
}
