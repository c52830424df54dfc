import type { VNode } from "preact";

const SHOWN_LINES = 400;
const LINE_CLASSES: Partial<Record<string, string>> = { "+": "added", "-": "removed", "@": "muted" };

export function DiffCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="counts">
      <span class="plus">+{added}</span> <span class="minus">−{removed}</span>
    </span>
  );
}

export function Diff({ text }: { text: string }): VNode {
  const lines = text
    .slice(Math.max(0, text.search(/^@@/m)))
    .trimEnd()
    .split(/\r?\n/);
  return (
    <pre class="diff" tabIndex={0}>
      <code>
        {lines.slice(0, SHOWN_LINES).map((line, index) => (
          <span key={index} class={LINE_CLASSES[line.charAt(0)]}>
            {line}
          </span>
        ))}
        {lines.length > SHOWN_LINES && <span class="muted">… {lines.length - SHOWN_LINES} more lines</span>}
      </code>
    </pre>
  );
}
