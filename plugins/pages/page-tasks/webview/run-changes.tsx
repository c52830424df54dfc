import type { VNode } from "preact";
import { pathLabel } from "#kernel/contracts/moves";
import type { WorktreeDiff } from "#kernel/contracts/worktrees";
import { Button } from "#ui/button.tsx";
import type { Reading } from "#ui/connect.ts";
import { Diff, DiffCounts, withShortHeaders } from "#ui/diff.tsx";
import { count } from "#ui/format.ts";
import { Section } from "#ui/layout.tsx";
import { List } from "#ui/list.tsx";
import { Loaded } from "#ui/states.tsx";
import type { ShownRun } from "../run-reads.ts";
import { act } from "./page.ts";

function fileRow(file: WorktreeDiff["files"][number]): VNode {
  return (
    <li class="row">
      {pathLabel(file)} <DiffCounts added={file.added} removed={file.removed} />
    </li>
  );
}

export function Changes({ run, diff }: { run: ShownRun; diff: Reading<WorktreeDiff> }): VNode {
  const { id, inFolder, canCompare, review } = run;
  const shown = diff.value?.files ?? [];
  // Once the branch is gone, only the record says what the run changed.
  const files = shown.length ? shown : (run.files ?? []);
  const compare = canCompare && shown.length > 0 && (
    <Button icon="diff-multiple" onClick={() => act("showChanges", id)}>
      Open in the diff editor
    </Button>
  );
  const where =
    !inFolder || !diff.result || !files.length
      ? undefined
      : shown.length
        ? "These changes are already in your folder, so there is nothing to merge."
        : "These changes were undone, or their record was deleted.";
  return (
    <Section
      title={files.length ? `Changes to ${count(files.length, "file")}` : "Changes"}
      description={where}
      actions={compare}
    >
      <div class="files">
        <List label="Changed files" items={files} keyOf={({ path }) => path}>
          {fileRow}
        </List>
      </div>
      <Loaded read={diff}>
        {({ patch }) =>
          patch ? (
            <Diff text={withShortHeaders(patch)} whole />
          ) : (
            !files.length && !review && <p class="muted">The run changed no files.</p>
          )
        }
      </Loaded>
    </Section>
  );
}

export function OtherWork({ run: { offBranch, buildOutput, review } }: { run: ShownRun }): VNode | null {
  if (!offBranch) return buildOutput ? <p class="muted">The run's build output is in {buildOutput}.</p> : null;
  const { folder, ignored, other } = offBranch;
  const advice = review
    ? "The merge did not include it. Copy what you need, then discard the run."
    : "A merge copies ignored files to your folder, except credentials, configuration and files that you already have.";
  return (
    <Section title="Work that is not on the branch" description={`It is kept in ${folder}. ${advice}`}>
      <div class="files">
        <List
          label="Other work"
          items={[...other, ...ignored.map((path) => `${path} (ignored by git)`)]}
          keyOf={String}
        >
          {(item) => <li>{item}</li>}
        </List>
      </div>
    </Section>
  );
}
