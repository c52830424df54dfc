import type { VNode } from "preact";
import type { Attachment } from "#kernel/contracts/events";
import { post, query } from "./bridge.ts";
import { compact } from "./format.ts";
import { Icon, IconButton } from "./icon.tsx";
import { changeDraft, contextShown, draft, editorContext, focusComposer, isSame, folderInfo } from "./store.ts";
import { useQuery } from "./use-query.ts";

const PREVIEW_CHARACTERS = 5000;

/** What the user has attached, and what the editor adds unless it is switched off. */
export function outgoingAttachments(): Attachment[] {
  const { attachments = [], omit = [] } = draft.value;
  const added = Object.entries(editorContext.value).flatMap(([key, attachment]) =>
    attachment && !omit.includes(key) ? attachment : [],
  );
  return [...attachments, ...added.filter((each) => !attachments.some((own) => isSame(own, each)))];
}

export function include(key: string, included: boolean): void {
  const others = (draft.value.omit ?? []).filter((each) => each !== key);
  changeDraft({ omit: included ? others : [...others, key] });
}

function Switch({ name, label, detail }: { name: string; label: string; detail?: string }): VNode {
  return (
    <label class="line">
      <input
        type="checkbox"
        checked={!draft.value.omit?.includes(name)}
        onChange={({ currentTarget }) => include(name, currentTarget.checked)}
      />
      {label}
      <span class="clipped muted" title={detail}>
        {detail}
      </span>
    </label>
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
  const attachments = outgoingAttachments();
  const key = attachments.map(({ label, ref }) => `${label} ${ref?.value.length}`).join();
  const { value: materials = [] } = useQuery(key, () => query("preview", attachments));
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
      <Switch name="file" label="Active file" detail={file?.label ?? "none"} />
      <Switch name="selection" label="Selection" detail={selection?.label ?? "none"} />
      {materials.map(({ label, text = "", image }, index) => (
        <details key={index} class="aside">
          <summary>
            <Icon name="chevron-right" />
            <span class="clipped">{label}</span>
            <span class="status">{image ? "image" : `${compact(text.length)} chars`}</span>
          </summary>
          {image ? (
            <img alt={label} src={`data:${image.mediaType};base64,${image.base64}`} />
          ) : (
            <pre class="output" tabIndex={0}>
              {text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}…` : text}
            </pre>
          )}
        </details>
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
