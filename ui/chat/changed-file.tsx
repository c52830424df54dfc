import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import type { ReviewedFile, ReviewRequest } from "#kernel/contracts/editor";
import { post } from "./bridge.ts";
import { DiffCounts } from "../diff.tsx";
import { busy, focusComposer } from "./store.ts";

/** A long list shows this many until the user asks for all. */
export const SHOWN = 30;

export function ask(request: ReviewRequest): () => void {
  return () => {
    post({ type: "review", request });
    // These remove the button that has the focus.
    if (["keep", "undo", "redo"].includes(request.verb)) focusComposer();
  };
}

/** A button for a request that must wait until the run has ended. */
export function IdleLink({ title, children, ...request }: ReviewRequest & { title?: string; children: string }): VNode {
  return (
    <button class="link" disabled={busy.value} title={title} onClick={ask(request)}>
      {children}
    </button>
  );
}

export function FileList({ files, row }: { files: ReviewedFile[]; row: (file: ReviewedFile) => VNode }): VNode {
  const listsAll = useSignal(false);
  return (
    <>
      <ul>
        {files.slice(0, listsAll.value ? undefined : SHOWN).map((file) => (
          <li key={file.path}>{row(file)}</li>
        ))}
      </ul>
      {files.length > SHOWN && !listsAll.value && (
        <button class="link" onClick={() => (listsAll.value = true)}>
          Show all
        </button>
      )}
    </>
  );
}

export function TotalCounts({ files }: { files: ReviewedFile[] }): VNode {
  const total = (key: "added" | "removed"): number => files.reduce((sum, file) => sum + file[key], 0);
  return <DiffCounts added={total("added")} removed={total("removed")} />;
}

interface Props {
  file: ReviewedFile;
  turn?: number;
  before?: ComponentChildren;
  children?: ComponentChildren;
}

/** A file's name, which opens its diff, between the list's own controls. */
export function ChangedFile({ file, turn, before, children }: Props): VNode {
  const { path, movedFrom, status, opaque, doubt } = file;
  const folders = path.split("/");
  const name = folders.pop();
  return (
    <>
      <div class="line">
        {before}
        <button
          class={`link clipped file-${movedFrom ? "moved" : status}`}
          title={`${path}, ${movedFrom ? `moved from ${movedFrom}` : status}. Open its diff`}
          onClick={ask({ verb: "diff", turn, path })}
        >
          {name} <span class="muted facts">{folders.join("/")}</span>
        </button>
        {!opaque && <DiffCounts {...file} />}
        {children}
      </div>
      {movedFrom && <p class="muted facts">Moved from {movedFrom}</p>}
      {doubt && <p class="muted facts">This change may not be the agent's: {doubt}</p>}
    </>
  );
}
