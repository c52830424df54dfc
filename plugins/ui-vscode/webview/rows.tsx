import type { VNode } from "preact";
import type { EventOf, RunOutcome } from "#kernel/contracts/events";
import { ErrorCard } from "./cards.tsx";
import { Icon } from "./icon.tsx";
import { Markdown } from "./markdown.tsx";
import { ToolRow } from "./tool-row.tsx";
import type { Reply, Row } from "./transcript.ts";

const CUT_SHORT: Partial<Record<string, string>> = {
  length: "The reply reached the model's output limit.",
  refused: "The model declined to answer.",
};

function Notice({ icon, text }: { icon: string; text: string }): VNode {
  return (
    <p class={`notice ${icon}`}>
      <Icon name={icon} />
      <span>{text}</span>
    </p>
  );
}

function UserMessage({ event }: { event: EventOf<"user"> }): VNode {
  const attached = event.attachments?.filter(({ automatic }) => !automatic) ?? [];
  return (
    <article class="user" aria-label="You" title={new Date(event.at).toLocaleString()}>
      {event.steer && <span class="muted">Steering: </span>}
      {event.text}
      {attached.length > 0 && (
        <ul class="chips">
          {attached.map(({ label }) => (
            <li key={label}>{label}</li>
          ))}
        </ul>
      )}
    </article>
  );
}

function ReplyView({ text, reasoning, finish }: Reply): VNode {
  const warning = finish && CUT_SHORT[finish];
  return (
    <article class="reply" aria-label="SleepyCode" aria-busy={!finish}>
      {reasoning && (
        <details class="reasoning">
          <summary>
            <Icon name="chevron-right" />
            {finish || text ? "Reasoning" : <span class="shimmer">Thinking…</span>}
          </summary>
          <p>{reasoning}</p>
        </details>
      )}
      <Markdown text={text} streaming={!finish} />
      {warning && <Notice icon="warning" text={warning} />}
    </article>
  );
}

function Outcome({ status, error }: RunOutcome): VNode {
  if (error && status !== "cancelled") return <ErrorCard error={error} paused={status === "paused"} />;
  return <Notice icon="debug-stop" text="Stopped." />;
}

function contentOf(row: Row): VNode {
  switch (row.kind) {
    case "user":
      return <UserMessage event={row.event} />;
    case "reply":
      return <ReplyView {...row.reply.value} />;
    case "tool":
      return <ToolRow activity={row.activity.value} expanded={row.expanded} />;
    case "notice":
      return <Notice icon={row.level} text={row.text} />;
    case "outcome":
      return <Outcome {...row.outcome} />;
    case "output":
      return (
        <section class="card command-result" aria-label={row.title}>
          <h2>{row.title}</h2>
          <pre tabIndex={0}>{row.text}</pre>
        </section>
      );
  }
}

export function RowView({ row }: { row: Row }): VNode {
  return <div class={`row row-${row.kind}`}>{contentOf(row)}</div>;
}
