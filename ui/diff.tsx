import type { VNode } from "preact";

const SHOWN_LINES = 400;
const LINE_CLASSES: Partial<Record<string, string>> = { "+": "added", "-": "removed", "@": "muted" };

/** Each file's first line names it, and its other header lines would be coloured as changes. */
export const withShortHeaders = (patch: string): string =>
  patch.replace(/^(diff --git .*\n(?:[a-z].*\n)*?)index .*\n--- .*\n\+\+\+ .*\n/gm, "$1");

export function DiffCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="counts">
      <span class="plus">+{added}</span> <span class="minus">−{removed}</span>
    </span>
  );
}

/** Starts at the first hunk, unless `whole` keeps the file headers. */
export function Diff({
  text,
  whole,
  maxLines = SHOWN_LINES,
}: {
  text: string;
  whole?: boolean;
  maxLines?: number;
}): VNode {
  const lines = text
    .slice(whole ? 0 : Math.max(0, text.search(/^@@/m)))
    .trimEnd()
    .split(/\r?\n/);
  return (
    <pre class="diff" tabIndex={0}>
      <code>
        {lines.slice(0, maxLines).map((line, index) => (
          <span key={index} class={LINE_CLASSES[line.charAt(0)]}>
            {line}
          </span>
        ))}
        {lines.length > maxLines && <span class="muted">… {lines.length - maxLines} more lines</span>}
      </code>
    </pre>
  );
}
