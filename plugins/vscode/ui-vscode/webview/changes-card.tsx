import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { ReviewedFile, ReviewRequest, TurnChanges } from "#kernel/contracts/editor";
import { post, query } from "./bridge.ts";
import { Diff, DiffCounts } from "./diff.tsx";
import { plural } from "./format.ts";
import { Icon, IconButton } from "./icon.tsx";
import { busy, changesVersion, focusComposer } from "./store.ts";

const WHY_NO_DIFF = {
  binary: "This is a binary file.",
  expired: "The saved copies of this file have been deleted.",
  large: "The file has too many lines to compare.",
};

const SHOWN = 30;

type Ask = (verb: ReviewRequest["verb"], place?: Pick<ReviewRequest, "path" | "hunk">) => () => void;

/** A hunk starts with unchanged lines, which are not where people look for it. */
function atFirstChange(hunk: ReviewedFile["hunks"][number]): typeof hunk {
  return { ...hunk, newStart: hunk.newStart + hunk.lines.findIndex((line) => !line.startsWith(" ")) };
}

/** Both buttons are disabled while the thread runs. */
function KeepOrUndo({
  what,
  kept,
  ask,
  place,
}: {
  what: string;
  kept: boolean;
  ask: Ask;
  place?: Parameters<Ask>[1];
}): VNode {
  return (
    <>
      {kept ? (
        <span class="status muted">kept</span>
      ) : (
        <IconButton icon="check" label={`Keep ${what}`} disabled={busy.value} onClick={ask("keep", place)} />
      )}
      <IconButton icon="discard" label={`Undo ${what}`} disabled={busy.value} onClick={ask("undo", place)} />
    </>
  );
}

function FileChanges({ file, ask }: { file: ReviewedFile; ask: Ask }): VNode {
  const { path, movedFrom, status, hunks, kept, opaque, doubt } = file;
  const open = useSignal(false);
  const folders = path.split("/");
  const name = folders.pop();
  return (
    <li>
      <div class="line">
        <IconButton
          icon={open.value ? "chevron-down" : "chevron-right"}
          label={`Hunks of ${path}`}
          expanded={open.value}
          onClick={() => (open.value = !open.value)}
        />
        <button
          class={`link clipped ${movedFrom ? "moved" : status}`}
          title={`${path}, ${movedFrom ? `moved from ${movedFrom}` : status}. Open its diff`}
          onClick={ask("diff", { path })}
        >
          {name} <span class="muted facts">{folders.join("/")}</span>
        </button>
        {!opaque && <DiffCounts {...file} />}
        <KeepOrUndo what={path} kept={kept} ask={ask} place={{ path }} />
      </div>
      {movedFrom && <p class="muted facts">Moved from {movedFrom}</p>}
      {doubt && <p class="muted facts">This change may not be the agent's: {doubt}</p>}
      {open.value && opaque && <p class="muted facts">{WHY_NO_DIFF[opaque]}</p>}
      {open.value &&
        hunks
          .slice(0, SHOWN)
          .map(atFirstChange)
          .map(({ id, lines, newStart, kept: isKept }) => (
            <div key={id} class="hunk">
              <div class="line">
                <span class="clipped muted facts">Line {newStart}</span>
                <KeepOrUndo
                  what={`the change at line ${newStart}`}
                  kept={isKept}
                  ask={ask}
                  place={{ path, hunk: id }}
                />
              </div>
              <Diff text={lines.join("\n")} />
            </div>
          ))}
      {open.value && hunks.length > SHOWN && (
        <p class="muted facts">Open the diff to see {plural(hunks.length - SHOWN, "more change")}.</p>
      )}
    </li>
  );
}

/** `changes` is kept outside the card, which the list draws again whenever it scrolls into view. */
export function ChangesCard({ seq, changes }: { seq: number; changes: Signal<TurnChanges | undefined> }): VNode | null {
  const listsAll = useSignal(false);
  useEffect(() => void query("changes", seq).then((found) => (changes.value = found)), [changesVersion.value]);
  if (!changes.value) return null;
  const { turn, files, undone, uncovered } = changes.value;
  const ask: Ask = (verb, place) => () => {
    post({ type: "review", request: { verb, turn, ...place } });
    // These remove the button that has the focus.
    if (["keep", "undo", "redo"].includes(verb)) focusComposer();
  };
  const total = (key: "added" | "removed"): number => files.reduce((sum, file) => sum + file[key], 0);
  return (
    <div class="card changes" role="group" aria-label={`Changes of turn ${turn}`}>
      {files.length > 0 && (
        <div class="line">
          <h2 class="clipped">{plural(files.length, "file")} changed</h2>
          <DiffCounts added={total("added")} removed={total("removed")} />
          <KeepOrUndo what="all" kept={files.every(({ kept }) => kept)} ask={ask} />
        </div>
      )}
      <ul>
        {files.slice(0, listsAll.value ? undefined : SHOWN).map((file) => (
          <FileChanges key={file.path} file={file} ask={ask} />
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
          <IconButton icon="redo" label="Redo" disabled={busy.value} onClick={ask("redo")} />
        </div>
      )}
      {uncovered.slice(0, SHOWN).map(({ path, reason }) => (
        <p key={path} class="notice muted facts">
          <Icon name="warning" /> {path} cannot be undone: {reason}
        </p>
      ))}
      {files.length > 0 && (
        <div class="actions facts">
          <button class="link" onClick={ask("stage")}>
            Stage
          </button>
          <button class="link" onClick={ask("commit")}>
            Commit…
          </button>
          <button class="link" onClick={ask("sourceControl")}>
            Source Control
          </button>
          <button class="link" disabled={busy.value} title="Undo this turn and all later ones" onClick={ask("restore")}>
            Restore…
          </button>
        </div>
      )}
    </div>
  );
}
