import type { VNode } from "preact";
import { IconButton } from "#ui/icon.tsx";
import { post } from "./bridge.ts";
import { copy } from "./store.ts";

export function CodeButtons({ code }: { code: string }): VNode {
  return (
    <>
      <IconButton icon="copy" label="Copy" onClick={() => copy(code)} />
      <IconButton icon="insert" label="Insert at cursor" onClick={() => post({ type: "insert", text: code })} />
    </>
  );
}
