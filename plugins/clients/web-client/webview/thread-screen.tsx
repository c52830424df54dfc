import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import { APPROVAL_MODES } from "#kernel/contracts/approval-modes";
import type { ViewState } from "#kernel/contracts/chat";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Intent } from "#kernel/contracts/sessions";
import { ErrorCard } from "#ui/chat/cards.tsx";
import { Composer } from "#ui/chat/composer.tsx";
import { Log } from "#ui/chat/log.tsx";
import { Plan } from "#ui/chat/plan.tsx";
import { Queue } from "#ui/chat/queue.tsx";
import { StatsRow } from "#ui/chat/stats-row.tsx";
import { announcement, state, thread, threadName } from "#ui/chat/store.ts";
import { routeTo } from "../routes.ts";
import { showThread } from "./chat-host.ts";
import { Frame } from "./frame.tsx";
import { outbox } from "./outbox.ts";

const LABELS: Partial<Record<Intent["kind"], string>> = { cancel: "Stop", resume: "Resume", unqueue: "Discard" };

function labelOf(intent: Intent): string | undefined {
  if (intent.kind === "decide") return intent.approved ? "Accept" : "Reject";
  return "text" in intent ? intent.text : LABELS[intent.kind];
}

/** What the server has not confirmed yet. */
function Sending({ id }: { id: string }): VNode | null {
  const items = outbox.value.filter(({ threadId }) => threadId === id);
  if (!items.length) return null;
  return (
    <ul class="queue" aria-label="Being sent">
      {items.map((item) => (
        <li key={item.id}>
          <span class="muted">Sending</span>
          <span class="clipped">{labelOf(item.intent)}</span>
        </li>
      ))}
    </ul>
  );
}

/** A message that is sent from here runs in this mode too. */
function Mode({ state: { agent, approvalMode } }: { state: ViewState }): VNode {
  return (
    <span class="mode muted facts">
      {agent === PLAN_AGENT && "Plan mode · "}Approvals: {APPROVAL_MODES[approvalMode]?.label ?? approvalMode}
    </span>
  );
}

export function ThreadScreen({ id }: { id: string }): VNode {
  const refusal = useSignal<ErrorRecord | undefined>(undefined);
  useLayoutEffect(() => showThread(id, refusal), []);
  const transcript = thread.value?.id === id ? thread.value.transcript : undefined;
  const shown = state.value;
  return (
    <Frame title={threadName.value ?? "Thread"} back={routeTo("runs")}>
      {refusal.value || !transcript || !shown ? (
        <div class="screen">
          {refusal.value ? <ErrorCard error={refusal.value} alert /> : <p class="muted">Loading…</p>}
        </div>
      ) : (
        <>
          <Plan steps={shown.plan} />
          <Log key={transcript.key} transcript={transcript} state={shown} />
          <footer>
            {shown.owner?.kind === "task" && !shown.running && !shown.approval && (
              <a href={routeTo("inbox", id)}>Review the task's work</a>
            )}
            <Queue items={shown.queue} />
            <Sending id={id} />
            <Composer state={shown} cancelsRequest={shown.approval && !shown.running} />
            <div class="below-composer">
              <Mode state={shown} />
              <StatsRow />
            </div>
          </footer>
        </>
      )}
      <div class="unseen" role="status">
        {announcement}
      </div>
    </Frame>
  );
}
