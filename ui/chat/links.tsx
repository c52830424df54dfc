import type { ComponentChildren, VNode } from "preact";
import { post } from "./bridge.ts";
import { features } from "./features.ts";

export function FileLink({
  path,
  line,
  children,
}: {
  path: string;
  line?: number;
  children: ComponentChildren;
}): VNode {
  if (!features.editor) return <span>{children}</span>;
  return (
    <button class="link" title={`Open ${path}`} onClick={() => post({ type: "openFile", path, line })}>
      {children}
    </button>
  );
}
