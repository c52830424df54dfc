import type { VNode } from "preact";
import type { ViewState } from "../protocol.ts";
import { send } from "./bridge.ts";
import { IconButton } from "./icon.tsx";
import { compose, focusComposer } from "./store.ts";

export function Queue({ items }: { items: ViewState["queue"] }): VNode | null {
  if (!items.length) return null;
  const moveToComposer = (item: ViewState["queue"][number]): void => {
    send({ kind: "unqueue", id: item.id });
    compose(item);
    focusComposer();
  };
  return (
    <ul class="queue" aria-label="Waiting messages">
      {items.map((item) => (
        <li key={item.id}>
          <span class="muted">{item.steer ? "Steering" : "Queued"}</span>
          <span class="clipped">{item.text}</span>
          <IconButton icon="discard" label="Remove from the queue and edit" onClick={() => moveToComposer(item)} />
        </li>
      ))}
    </ul>
  );
}
