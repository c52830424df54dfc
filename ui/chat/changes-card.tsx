// What one turn changed, and what has become of it. The review itself happens in the list of pending changes.
import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { TurnChanges } from "#kernel/contracts/editor";
import { query } from "./bridge.ts";
import { features } from "./features.ts";
import { ask, ChangedFile, FileList, IdleLink, SHOWN, TotalCounts } from "./changed-file.tsx";
import { plural } from "./format.ts";
import { Icon, IconButton } from "../icon.tsx";
import { busy, changesVersion } from "./store.ts";

/** `changes` is kept outside the card, which the list draws again whenever it scrolls into view. */
export function ChangesCard({ seq, changes }: { seq: number; changes: Signal<TurnChanges | undefined> }): VNode | null {
  useEffect(() => {
    if (!features.rewriting) return undefined;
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
      <FileList
        files={files}
        row={(file) => (
          <ChangedFile file={file} turn={turn}>
            {file.state !== "pending" && <span class="state muted facts">{file.state}</span>}
          </ChangedFile>
        )}
      />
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
            <IdleLink verb="commit" turn={turn} title="Commit these files">
              Commit…
            </IdleLink>
          )}
          <IdleLink verb="undo" turn={turn} title="Undo this turn only">
            Undo Turn
          </IdleLink>
          <IdleLink verb="restore" turn={turn} title="Undo this turn and all later ones">
            Restore…
          </IdleLink>
        </div>
      )}
    </div>
  );
}
