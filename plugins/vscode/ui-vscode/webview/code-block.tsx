import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { post } from "./bridge.ts";
import { IconButton } from "./icon.tsx";
import { copy } from "./store.ts";

const highlighter = signal<typeof import("./highlight.ts") | undefined>(undefined);

export function HighlightedCode({ code, language }: { code: string; language: string }): VNode {
  useEffect(() => {
    if (language) void import("./highlight.ts").then((loaded) => (highlighter.value = loaded));
  }, [language]);
  const html = useMemo(() => highlighter.value?.highlight(code, language), [highlighter.value, code, language]);
  return html ? <code key="coloured" dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>;
}

export function CodeBlock({ code, language }: { code: string; language: string }): VNode {
  return (
    <div class="code-block">
      <div class="line">
        <span class="clipped muted">{language}</span>
        <IconButton icon="copy" label="Copy" onClick={() => copy(code)} />
        <IconButton icon="insert" label="Insert at cursor" onClick={() => post({ type: "insert", text: code })} />
      </div>
      <pre tabIndex={0}>
        <HighlightedCode code={code} language={language} />
      </pre>
    </div>
  );
}
