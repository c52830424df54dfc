import type { ComponentChildren, VNode } from "preact";
import { post } from "./bridge.ts";

export function FileLink({
  path,
  line,
  children,
}: {
  path: string;
  line?: number;
  children: ComponentChildren;
}): VNode {
  return (
    <button class="link" title={`Open ${path}`} onClick={() => post({ type: "openFile", path, line })}>
      {children}
    </button>
  );
}
