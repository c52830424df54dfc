import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "#ui/format.ts";
import { List, matching, SearchBox } from "#ui/list.tsx";
import { Banner, Empty } from "#ui/states.tsx";
import type { ListedRun } from "../listed-run.ts";
import type { Overview } from "../task-reads.ts";
import { RunCard, statusOf } from "./run-card.tsx";
import { SchedulingBanner } from "./scheduling.tsx";
import { canRun } from "./task-parts.tsx";

const runCard = (run: ListedRun): VNode => <RunCard run={run} />;

export function Inbox({ overview }: { overview: Overview }): VNode {
  const { inbox, tasks } = overview;
  const [query, setQuery] = useState("");
  const { length: unusable } = tasks.filter((task) => !canRun(task));
  const noRuns = (
    <Empty title="Nothing is waiting for you">
      A run appears here when it has changed something, has failed or needs your approval.
    </Empty>
  );
  return (
    <>
      <SchedulingBanner overview={overview} onlyTrouble />
      {unusable > 0 && (
        <Banner tone="warning">{count(unusable, "task")} cannot run. The Scheduled tab says why.</Banner>
      )}
      {inbox.length > 0 && <SearchBox label="Search the inbox" value={query} onInput={setQuery} />}
      <List
        label="Inbox"
        items={matching(inbox, query, (run) => [run.name, run.headline, statusOf(run).label])}
        keyOf={({ id }) => id}
        filter={query}
        empty={inbox.length ? <p class="muted">No run matches your search.</p> : noRuns}
      >
        {runCard}
      </List>
    </>
  );
}
