// The thread's one list of changes that wait for review.
import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { PendingChanges, ReviewedFile, ReviewRequest } from "#kernel/contracts/editor";
import { query } from "#ui/chat/bridge.ts";
import { ask, ChangedFile, FileList, IdleLink, SHOWN, TotalCounts } from "#ui/chat/changed-file.tsx";
import { plural } from "#ui/chat/format.ts";
import { busy, changesVersion, folderInfo, pendingVersion } from "#ui/chat/store.ts";
import { useQuery } from "#ui/chat/use-query.ts";
import { Diff } from "#ui/diff.tsx";
import { Icon, IconButton } from "#ui/icon.tsx";

const WHY_NO_DIFF = {
  binary: "This is a binary file.",
  expired: "The saved copies of this file have been deleted.",
  large: "The file has too many lines to compare.",
};

function KeepOrUndo({ what, ...place }: { what: string } & Pick<ReviewRequest, "path" | "hunk">): VNode {
  return (
    <>
      <IconButton icon="check" label={`Keep ${what}`} onClick={ask({ verb: "keep", ...place })} />
      <IconButton
        icon="discard"
        label={`Undo ${what}`}
        disabled={busy.value}
        onClick={ask({ verb: "undo", ...place })}
      />
    </>
  );
}

function Hunks({ file: { path, hunks, opaque } }: { file: ReviewedFile }): VNode {
  return (
    <>
      {opaque && <p class="muted facts">{WHY_NO_DIFF[opaque]}</p>}
      {hunks.slice(0, SHOWN).map(({ id, lines, newStart }) => {
        // A hunk starts with unchanged lines, which are not where people look for it.
        const line = newStart + lines.findIndex((each) => !each.startsWith(" "));
        return (
          <div key={id} class="hunk">
            <div class="line">
              <span class="clipped muted facts">Line {line}</span>
              <KeepOrUndo what={`the change at line ${line}`} path={path} hunk={id} />
            </div>
            <Diff text={lines.join("\n")} />
          </div>
        );
      })}
      {hunks.length > SHOWN && (
        <p class="muted facts">Open the diff to see {plural(hunks.length - SHOWN, "more change")}.</p>
      )}
    </>
  );
}

function FileRow({ file, opened }: { file: ReviewedFile; opened: Signal<string[]> }): VNode {
  const { path } = file;
  const isOpen = opened.value.includes(path);
  const toggle = (
    <IconButton
      icon={isOpen ? "chevron-down" : "chevron-right"}
      label={`Hunks of ${path}`}
      expanded={isOpen}
      onClick={() => (opened.value = isOpen ? opened.value.filter((each) => each !== path) : [...opened.value, path])}
    />
  );
  return (
    <>
      <ChangedFile file={file} before={toggle}>
        <KeepOrUndo what={path} path={path} />
      </ChangedFile>
      {isOpen && <Hunks file={file} />}
    </>
  );
}

function GitActions(): VNode {
  return (
    <div class="actions facts">
      <IdleLink verb="commit" title="Commit all of this thread's changes">
        Commit…
      </IdleLink>
      <button class="link" title="Stage all of this thread's changes" onClick={ask({ verb: "stage" })}>
        Stage
      </button>
      {/* That view has only the window's own repository. */}
      {!folderInfo.value?.away && (
        <button class="link" onClick={ask({ verb: "sourceControl" })}>
          Source Control
        </button>
      )}
    </div>
  );
}

function Header({ files, isOpen }: { files: ReviewedFile[]; isOpen: Signal<boolean> }): VNode {
  return (
    <div class="line">
      <button
        class="quiet pending-title"
        title={`${plural(files.length, "file")} to review`}
        aria-expanded={isOpen.value}
        onClick={() => (isOpen.value = !isOpen.value)}
      >
        <Icon name={isOpen.value ? "chevron-down" : "chevron-right"} />
        <span class="clipped">{plural(files.length, "file")}</span>
        <TotalCounts files={files} />
      </button>
      <button
        class="primary small"
        aria-label="Keep all"
        title="Keep all these changes"
        onClick={ask({ verb: "keep" })}
      >
        Keep
      </button>
      <button
        class="small"
        aria-label="Undo all"
        title={busy.value ? "You can undo when the run has ended" : "Undo all changes that you have not kept"}
        disabled={busy.value}
        onClick={ask({ verb: "undo" })}
      >
        Undo
      </button>
      <IconButton icon="diff-multiple" label="Open all pending changes" onClick={ask({ verb: "diff" })} />
    </div>
  );
}

/** The turns' cards are read again only when this changes, and so not at every key that is typed in a file. */
function summaryOf(pending: PendingChanges | undefined): string {
  return JSON.stringify([pending?.kept, pending?.files.map(({ path, added, removed }) => [path, added, removed])]);
}

export function PendingList(): VNode | null {
  const [isOpen, opened] = [useSignal(true), useSignal<string[]>([])];
  const { value: pending } = useQuery(JSON.stringify([pendingVersion.value, opened.value]), () =>
    query("pending", opened.value),
  );
  useEffect(() => {
    if (pending) changesVersion.value++;
  }, [summaryOf(pending)]);
  if (!pending) return null;
  const { files, kept, undone } = pending;
  if (!files.length && !kept && !undone.length) return null;
  return (
    <section class="card pending-changes" aria-label="Pending changes">
      {files.length > 0 && <Header files={files} isOpen={isOpen} />}
      {files.length > 0 && isOpen.value && (
        <div class="pending-files">
          <FileList files={files} row={(file) => <FileRow file={file} opened={opened} />} />
        </div>
      )}
      {undone.length > 0 && (
        <div class="line pending-note facts">
          <span class="clipped muted" title={undone.join("\n")}>
            Undone in {undone.join(", ")}
          </span>
          <IdleLink verb="redo">Redo</IdleLink>
        </div>
      )}
      {files.length > 0 && isOpen.value && <GitActions />}
      {!files.length && kept > 0 && (
        <div class="line pending-note facts">
          <span class="clipped muted">{plural(kept, "file")} kept</span>
          <GitActions />
        </div>
      )}
    </section>
  );
}
