import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { ListedRun, RunStatus } from "#kernel/contracts/run-list";
import { dollars } from "#kernel/contracts/spending";
import { ErrorCard } from "#ui/chat/cards.tsx";
import { when } from "#ui/format.ts";
import { Icon } from "#ui/icon.tsx";
import { routeTo } from "../routes.ts";
import { Frame } from "./frame.tsx";
import { follow } from "./stream.ts";

const STATUSES: Record<RunStatus, { label: string; icon: string }> = {
  waiting: { label: "Needs you", icon: "bell-dot" },
  running: { label: "Running", icon: "play-circle" },
  review: { label: "Ready for review", icon: "pass" },
  failed: { label: "Failed", icon: "error" },
  unfinished: { label: "Unfinished", icon: "debug-pause" },
};

const hasResult = ({ task, status }: ListedRun): boolean => !!task && status !== "running" && status !== "waiting";

function RunCard({ run }: { run: ListedRun }): VNode {
  const { id, name, folder, branch, status, step, where, startedAt, endedAt, cost, task } = run;
  const time = endedAt ? when(endedAt) : `since ${when(startedAt)}`;
  const facts = [folder.split(/[\\/]/).at(-1), branch, where && `in ${where}`, time, cost && dollars(cost)];
  // A task's run has no thread while it is being set up.
  const route = hasResult(run) ? routeTo("inbox", id) : id === task?.run ? undefined : routeTo("runs", id);
  return (
    <li>
      <a class="card run" data-status={status} href={route}>
        <strong>{name}</strong>
        <span class="line">
          <Icon name={STATUSES[status].icon} /> {STATUSES[status].label}
        </span>
        <span>{step}</span>
        <span class="muted facts">{facts.filter(Boolean).join(" · ")}</span>
      </a>
    </li>
  );
}

export function RunList({ tab }: { tab: "runs" | "inbox" }): VNode {
  const runs = useSignal<ListedRun[] | undefined>(undefined);
  const refusal = useSignal<ErrorRecord | undefined>(undefined);
  useEffect(
    () =>
      follow({
        path: () => "events",
        onMessage: (message) => message.type === "runs" && ([runs.value, refusal.value] = [message.items, undefined]),
        onRefusal: (error) => (refusal.value = error),
      }),
    [],
  );
  const tabs = {
    runs: { label: "Runs", items: runs.value, empty: "Nothing is running or waiting for you." },
    inbox: {
      label: "Task inbox",
      items: runs.value?.filter(({ task, status }) => task && status !== "running"),
      empty: "No task is waiting for your review.",
    },
  };
  const { label, items, empty } = tabs[tab];
  return (
    <Frame title="SleepyCode">
      <nav class="tabs">
        {Object.entries(tabs).map(([name, each]) => (
          <a key={name} href={routeTo(name)} aria-current={name === tab ? "page" : undefined}>
            {each.label} {each.items?.length ? `(${each.items.length})` : ""}
          </a>
        ))}
      </nav>
      <div class="screen">
        {refusal.value && <ErrorCard error={refusal.value} alert />}
        {!items?.length && !refusal.value && <p class="muted">{items ? empty : "Loading…"}</p>}
        <ul class="runs" aria-label={label}>
          {items?.map((run) => (
            <RunCard key={run.id} run={run} />
          ))}
        </ul>
      </div>
    </Frame>
  );
}
