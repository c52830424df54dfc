import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { Frame } from "./frame.tsx";

/** An app that opens links in a browser of its own has no camera and no address bar, so the address can be pasted. */
export function Unpaired(): VNode {
  const pasted = useSignal("");
  const pair = (): void => {
    const secret = /token=([\w-]+)/.exec(pasted.value)?.[1] ?? pasted.value.trim();
    location.replace(`?token=${encodeURIComponent(secret)}${location.hash}`);
  };
  return (
    <Frame title="Pair this browser">
      <div class="screen">
        <p>This browser has no token, or its token was revoked.</p>
        <p>
          In a terminal on your computer, run SleepyCode's <code>web</code> command. Then scan the QR code, or paste the
          address here.
        </p>
        <input
          type="password"
          autocomplete="off"
          aria-label="The address with the token"
          placeholder="The address with the token"
          value={pasted}
          onInput={({ currentTarget }) => (pasted.value = currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && pair()}
        />
        <button class="primary" disabled={!pasted.value.trim()} onClick={pair}>
          Pair
        </button>
      </div>
    </Frame>
  );
}
