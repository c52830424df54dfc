import type { ComponentChildren, VNode } from "preact";
import type { EventOf, RunOutcome } from "#kernel/contracts/events";
import { toResend } from "#kernel/contracts/chat";
import { ActionButtons } from "./action-buttons.tsx";
import { features } from "./features.ts";
import { post } from "./bridge.ts";
import { ErrorCard } from "./cards.tsx";
import { ChangesCard } from "./changes-card.tsx";
import { CommandResultCard } from "./command-result.tsx";
import { duration, plural, shortModelName, timeOf } from "./format.ts";
import { Icon, IconButton } from "../icon.tsx";
import { Markdown } from "../markdown.tsx";
import { busy, compose, copy, editedMessage, focusComposer, folderInfo, thread } from "./store.ts";
import { ToolRow } from "./tool-row.tsx";
import type { Reply, Retries, Row, CallGroup } from "./transcript.ts";
import { Remark, SentAttachments, UserText } from "./user-content.tsx";

const FINISH_WARNINGS: Partial<Record<string, string>> = {
  length: "The reply reached the model's output limit.",
  refused: "The model declined to answer.",
};

function Notice({ icon, text }: { icon: string; text: string }): VNode {
  return (
    <p class="notice">
      <Icon name={icon} />
      <span>{text}</span>
    </p>
  );
}

function MessageBar({
  event,
  children,
}: {
  event: EventOf<"user" | "assistant">;
  children?: ComponentChildren;
}): VNode {
  const { at, seq, text } = event;
  return (
    <div class="message-bar">
      {"model" in event && (
        <span class="author clipped" title={event.model}>
          {folderInfo.value?.assistantName || shortModelName(event.model)}
        </span>
      )}
      <time dateTime={new Date(at).toISOString()}>{timeOf(at)}</time>
      <IconButton icon="copy" label="Copy message" onClick={() => copy(text)} />
      {children}
      {features.rewriting && !("steer" in event && event.steer) && (
        <IconButton icon="repo-forked" label="Fork from here" onClick={() => post({ type: "fork", seq })} />
      )}
    </div>
  );
}

function UserMessage({ event }: { event: EventOf<"user"> }): VNode {
  const edit = (): void => {
    compose({ ...toResend(event), replaces: event.seq });
    focusComposer();
  };
  return (
    <article class={editedMessage.value === event.seq ? "message edited" : "message"} aria-label="You">
      <div class="user">
        {event.steer && <span class="muted">Steering: </span>}
        <UserText text={event.text} />
        <SentAttachments attachments={event.attachments} />
      </div>
      <MessageBar event={event}>
        {features.rewriting && !busy.value && !event.steer && (
          <IconButton icon="edit" label="Edit and resend" onClick={edit} />
        )}
      </MessageBar>
    </article>
  );
}

function ReplyView({ text, reasoning, event }: Reply): VNode {
  const warning = event && FINISH_WARNINGS[event.finish];
  return (
    <article class="message reply" aria-label="SleepyCode" aria-busy={!event}>
      {reasoning && (
        <details class="aside">
          <summary>
            <Icon name="chevron-right" />
            {event || text ? "Reasoning" : <span class="shimmer">Thinking…</span>}
          </summary>
          <p>{reasoning}</p>
        </details>
      )}
      <Markdown text={text} streaming={!event} />
      {warning && <Notice icon="warning" text={warning} />}
      {event && text && !event.calls.length && <MessageBar event={event} />}
    </article>
  );
}

function CallGroupLine({ work }: { work: CallGroup }): VNode {
  const { calls, notDone, from, to } = work.summary.value;
  return (
    <button class="quiet work" aria-expanded={work.open.value} onClick={() => thread.value?.transcript.toggle(work)}>
      <Icon name={work.open.value ? "chevron-down" : "chevron-right"} />
      <span class="clipped">
        {[plural(calls, "step"), to > from && duration(to - from), notDone && `${notDone} not done`]
          .filter(Boolean)
          .join(" · ")}
      </span>
    </button>
  );
}

function RetryLine({ attempt, of, problem, count, isWaiting }: Retries): VNode {
  const isLive = isWaiting && busy.value;
  return (
    <details class="aside retries">
      <summary title={problem}>
        <Icon name={isLive ? "warning" : "chevron-right"} />
        <span class="clipped">
          {isLive
            ? `Request failed. Retrying (${attempt} of ${of})…`
            : `Retried ${count > 1 ? `${count} times` : "once"}`}
        </span>
      </summary>
      <p>{problem}</p>
    </details>
  );
}

/** Takes the place of the buttons of a finished plan. */
function PlanElsewhere(): VNode {
  return (
    <div class="card">
      <p>You cannot approve a plan from this page, because that allows the agent to do more.</p>
      <p class="muted">
        Approve it in VS Code, or run <code>sleepycode attach {thread.value?.id}</code> and then{" "}
        <code>/plan approve</code>. To revise the plan, send a message.
      </p>
    </div>
  );
}

function Outcome({ status, error }: RunOutcome): VNode {
  if (error && status !== "cancelled") return <ErrorCard error={error} paused={status === "paused"} />;
  return (
    <>
      <Notice icon="debug-stop" text={error?.problem ?? "Stopped."} />
      <ActionButtons of={error ? [error] : []} except="continue" />
    </>
  );
}

function contentOf(row: Row): VNode {
  switch (row.kind) {
    case "user":
      return <UserMessage event={row.event} />;
    case "remark":
      return <Remark {...row} />;
    case "reply":
      return <ReplyView {...row.reply.value} />;
    case "work":
      return <CallGroupLine work={row.work} />;
    case "tool":
      return <ToolRow activity={row.activity.value} expanded={row.expanded} />;
    case "notice":
      return (
        <>
          <Notice icon={row.icon} text={row.text} />
          <ActionButtons of={[row]} />
          {!features.commands && row.actions?.some(({ command }) => command.join(" ") === "plan approve") && (
            <PlanElsewhere />
          )}
        </>
      );
    case "retries":
      return <RetryLine {...row.retries.value} />;
    case "compaction":
      return (
        <details class="aside compaction">
          <summary>
            <Icon name="chevron-right" /> Summary that replaces the earlier steps
          </summary>
          <p>{row.summary}</p>
        </details>
      );
    case "outcome":
      return <Outcome {...row.outcome} />;
    case "changes":
      return <ChangesCard seq={row.seq} changes={row.changes} />;
    case "output":
      return <CommandResultCard output={row} />;
  }
}

export function RowView({ row }: { row: Row }): VNode {
  return <div class={`row row-${row.kind}`}>{contentOf(row)}</div>;
}
