// What one turn changed, and what has become of it. The review itself happens in the list of pending changes.
import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { TurnChanges } from "#kernel/contracts/editor";
import { query } from "./bridge.ts";
import { ask, ChangedFile, SHOWN, TotalCounts } from "./changed-file.tsx";
import { plural } from "./format.ts";
import { Icon, IconButton } from "./icon.tsx";
import { busy, changesVersion } from "./store.ts";

/** `changes` is kept outside the card, which the list draws again whenever it scrolls into view. */
export function ChangesCard({ seq, changes }: { seq: number; changes: Signal<TurnChanges | undefined> }): VNode | null {
  const listsAll = useSignal(false);
  useEffect(() => {
    let isCurrent = true;
    void query("changes", seq).then((found) => isCurrent && (changes.value = found));
    return () => void (isCurrent = false);
  }, [changesVersion.value]);
  if (!changes.value) return null;
  const { turn, files, undone, uncovered } = changes.value;
  const present = files.filter(({ state }) => state !== "reverted");
  return (
    <div class="card changes" role="group" aria-label={`Changes of turn ${turn}`}>
      {files.length > 0 && (
        <div class="line">
          <h2 class="clipped">{plural(files.length, "file")} changed</h2>
          <TotalCounts files={files} />
          <IconButton
            icon="diff-multiple"
            label={`Open the changes of turn ${turn}`}
            onClick={ask({ verb: "diff", turn })}
          />
        </div>
      )}
      <ul>
        {files.slice(0, listsAll.value ? undefined : SHOWN).map((file) => (
          <li key={file.path}>
            <ChangedFile file={file} turn={turn}>
              {file.state !== "pending" && <span class="state muted facts">{file.state}</span>}
            </ChangedFile>
          </li>
        ))}
      </ul>
      {files.length > SHOWN && !listsAll.value && (
        <button class="link" onClick={() => (listsAll.value = true)}>
          Show all
        </button>
      )}
      {undone.length > 0 && (
        <div class="line">
          <span class="clipped muted" title={undone.join("\n")}>
            Undone: {undone.join(", ")}
          </span>
          <IconButton
            icon="redo"
            label={`Redo turn ${turn}`}
            disabled={busy.value}
            onClick={ask({ verb: "redo", turn })}
          />
        </div>
      )}
      {uncovered.slice(0, SHOWN).map(({ path, reason }) => (
        <p key={path} class="notice muted facts">
          <Icon name="warning" /> {path} cannot be undone: {reason}
        </p>
      ))}
      {present.length > 0 && (
        <div class="actions facts">
          {present.some(({ state }) => state !== "committed") && (
            <button
              class="link"
              disabled={busy.value}
              title="Commit these files"
              onClick={ask({ verb: "commit", turn })}
            >
              Commit…
            </button>
          )}
          <button class="link" disabled={busy.value} title="Undo this turn only" onClick={ask({ verb: "undo", turn })}>
            Undo Turn
          </button>
          <button
            class="link"
            disabled={busy.value}
            title="Undo this turn and all later ones"
            onClick={ask({ verb: "restore", turn })}
          >
            Restore…
          </button>
        </div>
      )}
    </div>
  );
}
