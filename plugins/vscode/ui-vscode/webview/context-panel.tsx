import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ReadAttachment } from "#kernel/contracts/attachments";
import { post, query } from "#ui/chat/bridge.ts";
import { compact } from "#ui/chat/format.ts";
import { include, isIncluded, type Optional, outgoing, takesEditorContext } from "#ui/chat/outgoing.ts";
import { contextShown, draft, editorContext, focusComposer, folderInfo, pendingVersion } from "#ui/chat/store.ts";
import { useQuery } from "#ui/chat/use-query.ts";
import { Icon, IconButton } from "#ui/icon.tsx";

const PREVIEW_CHARACTERS = 5000;
const TYPING_MS = 200;
let previews = 0;

function Switch({ name, label, detail }: { name: Optional; label: string; detail?: string }): VNode {
  return (
    <label class="line">
      <input
        type="checkbox"
        checked={isIncluded(name)}
        disabled={name === "selection" && !detail}
        onChange={({ currentTarget }) => include(name, currentTarget.checked)}
      />
      {label}
      <span class="clipped muted" title={detail}>
        {detail ?? "none"}
      </span>
    </label>
  );
}

function Preview({ label, text = "", image, problem }: ReadAttachment): VNode {
  return (
    <details class="aside" open={problem ? true : undefined}>
      <summary>
        <Icon name="chevron-right" />
        <span class="clipped">{label}</span>
        <span class="status">{problem ? "cannot be sent" : image ? "image" : `${compact(text.length)} chars`}</span>
      </summary>
      {problem ? (
        <p class="muted">{problem}</p>
      ) : image && "base64" in image ? (
        <img alt={label} src={`data:${image.mediaType};base64,${image.base64}`} />
      ) : (
        <pre class="output" tabIndex={0}>
          {text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}…` : text}
        </pre>
      )}
    </details>
  );
}

export function ContextButton(): VNode {
  return (
    <button
      type="button"
      class="quiet context-button"
      title="Show what is sent with your message"
      aria-expanded={contextShown.value}
      onClick={() => (contextShown.value = !contextShown.value)}
    >
      <Icon name="eye" />
      Context
    </button>
  );
}

export function IndexState(): VNode | null {
  const { value } = useQuery(folderInfo.value?.hasIndex ? "index" : undefined, () => query("indexState", undefined));
  if (!value) return null;
  return (
    <div class="line index-state muted facts">
      <Icon name="database" />
      <span>{value}</span>
      <IconButton
        icon="refresh"
        label="Rebuild the index"
        onClick={() => post({ type: "command", words: ["index", "rebuild"] })}
      />
    </div>
  );
}

export function ContextPanel(): VNode {
  const { file, selection } = editorContext.value;
  const message = outgoing();
  const { attachments, omit, selectionOff, fixedText } = draft.value;
  // Words before the first mention change nothing. The editor reports each move of the cursor, so an edit is seen too.
  const mentions = /[@\uff20][^]*/.exec(message.text)?.[0];
  const inputs = [mentions, takesEditorContext(), attachments, omit, selectionOff, fixedText, editorContext.value];
  const key = useMemo(() => String(++previews), [...inputs, pendingVersion.value]);
  const { value: parts = [] } = useQuery(key, () => query("preview", message), TYPING_MS);
  const close = (): void => {
    contextShown.value = false;
    focusComposer();
  };
  return (
    <section class="card context" aria-label="Context" onKeyDown={(event) => event.key === "Escape" && close()}>
      <div class="line">
        <h2 class="clipped">Sent with your message</h2>
        <IconButton icon="close" label="Close the context panel" onClick={close} />
      </div>
      {folderInfo.value?.hasIndex && <Switch name="index" label="Index" detail="paths that match your message" />}
      {takesEditorContext() && (
        <>
          <Switch name="file" label="Active file" detail={file?.label} />
          <Switch name="selection" label="Selection" detail={selection?.label} />
        </>
      )}
      {/* The note about the open file has no content, and its switch is above. */}
      {parts
        .filter(({ automatic }) => !automatic || !takesEditorContext())
        .map((part, index) => (
          <Preview key={`${index} ${part.label}`} {...part} />
        ))}
      <IndexState />
      {folderInfo.value?.commands.some(({ name }) => name === "context") && (
        <button class="link facts" onClick={() => (post({ type: "command", words: ["context"] }), close())}>
          Show the size of each part of the request
        </button>
      )}
    </section>
  );
}
