import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useContext, useEffect, useMemo } from "preact/hooks";
import { TextActions } from "./text-actions.ts";

const highlighter = signal<typeof import("./highlight.ts") | undefined>(undefined);

export function HighlightedCode({ code, language }: { code: string; language: string }): VNode {
  useEffect(() => {
    if (language) void import("./highlight.ts").then((loaded) => (highlighter.value = loaded));
  }, [language]);
  const html = useMemo(() => highlighter.value?.highlight(code, language), [highlighter.value, code, language]);
  return html ? <code key="coloured" dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>;
}

export function CodeBlock({ code, language }: { code: string; language: string }): VNode {
  const { CodeButtons } = useContext(TextActions);
  return (
    <div class="code-block">
      <div class="line">
        <span class="clipped muted">{language}</span>
        {CodeButtons && <CodeButtons code={code} />}
      </div>
      <pre tabIndex={0}>
        <HighlightedCode code={code} language={language} />
      </pre>
    </div>
  );
}
