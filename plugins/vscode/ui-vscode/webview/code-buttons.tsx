import type { VNode } from "preact";
import { post } from "#ui/chat/bridge.ts";
import { copy } from "#ui/chat/store.ts";
import { IconButton } from "#ui/icon.tsx";

export function CodeButtons({ code }: { code: string }): VNode {
  return (
    <>
      <IconButton icon="copy" label="Copy" onClick={() => copy(code)} />
      <IconButton icon="insert" label="Insert at cursor" onClick={() => post({ type: "insert", text: code })} />
    </>
  );
}
