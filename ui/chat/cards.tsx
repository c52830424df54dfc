import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Question } from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import { exactRequestId, requestId } from "#kernel/contracts/request-id";
import { pathLabel } from "#kernel/contracts/moves";
import type { ApprovalRequest, CommandSegment, Decision, EffectRecord, Offer, Risk } from "#kernel/contracts/tools";
import { ActionButtons } from "./action-buttons.tsx";
import { features } from "./features.ts";
import { post, send } from "./bridge.ts";
import { Diff, DiffCounts } from "../diff.tsx";
import { placeOf } from "./format.ts";
import { Icon, IconButton } from "../icon.tsx";
import { Markdown } from "../markdown.tsx";
import { focusComposer, folderInfo, thread } from "./store.ts";

/** The codes themselves appear only in the Audit Log. */
const RISKS: Record<Risk, string> = {
  R0: "reads",
  R1: "web",
  R2: "edits",
  R3: "runs code",
  R4: "high risk",
  R5: "forbidden",
};

/** A note stays while the user looks at another thread. */
const notes = new Map<string, string>();

function RiskBadge({ risk }: { risk: Risk }): VNode {
  return <span class={risk >= "R4" ? "risk high" : "risk"}>{RISKS[risk]}</span>;
}

function EffectView({ effect }: { effect: EffectRecord }): VNode | null {
  switch (effect.kind) {
    case "file.write":
    case "file.delete":
      if (effect.movedTo) return null;
      return (
        <div>
          <div class="line">
            <span class="clipped" title={pathLabel(effect)}>
              {effect.kind === "file.delete" ? "Delete " : effect.movedFrom ? "Move " : effect.isNew && "Create "}
              {pathLabel(effect)}
            </span>
            {effect.added + effect.removed > 0 && <DiffCounts {...effect} />}
            {features.editor && (
              <IconButton
                icon="diff"
                label="Open diff"
                onClick={() => post({ type: "openProposal", path: effect.path })}
              />
            )}
          </div>
          {/* Without an editor, there is no other place to read the rest. */}
          {effect.diff && <Diff text={effect.diff} maxLines={features.editor ? undefined : Infinity} />}
        </div>
      );
    case "command":
      return (
        <div>
          <pre class="command">{effect.command}</pre>
          <p class="muted facts">{placeOf(effect, folderInfo.value)}</p>
        </div>
      );
    case "file.read":
      return <p>Reads {effect.path}</p>;
    case "network":
      return <p>Connects to {effect.host}</p>;
    case "other":
      return <p>{effect.description}</p>;
  }
}

function Segments({ segments }: { segments: CommandSegment[] }): VNode {
  return (
    <ul class="segments">
      {segments.map(({ text, risk, allowed, reason }, index) => (
        <li key={index}>
          <Icon name={allowed ? "check" : "warning"} />
          <span>
            <code>{text}</code>{" "}
            <span class="muted">
              {allowed ? (
                "allowed"
              ) : (
                <>
                  <RiskBadge risk={risk} /> {reason}
                </>
              )}
            </span>
          </span>
        </li>
      ))}
    </ul>
  );
}

export function ApprovalCard({ request }: { request: ApprovalRequest }): VNode {
  const { title, agent, reason, effects, segments = [], question } = request;
  const offers = (features.settings && request.offers) || [];
  const heading = question ?? title;
  const forProject = question ? offers.find(({ id }) => id === "project") : undefined;
  const isOnSegment = segments.length > 1 && segments.some((each) => !each.allowed && each.reason === reason);
  const shownEffects = effects.filter((effect) => effect.kind !== "other" || effect.description !== reason);
  const callId = requestId(request);
  const key = `${thread.peek()?.id} ${callId}`;
  const note = useSignal(notes.get(key) ?? "");
  // Also while it is empty: a page that is loaded again has lost its note, and no unseen note may be sent.
  useLayoutEffect(() => {
    if (note.value) notes.set(key, note.value);
    else notes.delete(key);
    post({ type: "approvalNote", request: callId, text: note.value });
  }, [note.value]);
  const decide = (decision: Decision): void => {
    send({ kind: "decide", callId: exactRequestId(request), note: note.value.trim() || undefined, ...decision });
    if (document.hasFocus()) focusComposer();
  };
  const remember = ({ id }: Offer): void => decide({ approved: true, remember: true, offer: id });
  return (
    <section class="card approval" aria-label={`Approval needed: ${heading}`}>
      <h2>
        <Icon name="shield" />
        <span class={question ? "asked" : "clipped"}>{agent ? `${agent}: ${heading}` : heading}</span>
      </h2>
      {shownEffects.map((effect, index) => (
        <EffectView key={index} effect={effect} />
      ))}
      {segments.length > 1 && <Segments segments={segments} />}
      {!isOnSegment && (
        <p class="muted">
          {reason} <RiskBadge risk={request.risk} />
        </p>
      )}
      <div class="actions">
        <button class="primary" onClick={() => decide({ approved: true })}>
          {question ? "Allow once" : "Accept"}
        </button>
        {forProject && (
          <button title={`Allow ${forProject.text}`} onClick={() => remember(forProject)}>
            For this project
          </button>
        )}
        <button onClick={() => decide({ approved: false })}>{question ? "No" : "Reject"}</button>
      </div>
      {offers
        .filter((offer) => offer !== forProject)
        .map((offer) => (
          <button key={offer.id} class="link" onClick={() => remember(offer)}>
            Accept, and allow {offer.text}
          </button>
        ))}
      <input
        aria-label="Note for the agent"
        placeholder={features.keyboard ? "Add a note (Enter rejects)" : "Add a note"}
        title="The note is sent with your answer, whether you accept or reject."
        value={note}
        onInput={({ currentTarget }) => (note.value = currentTarget.value)}
        onKeyDown={(event) => {
          if (!features.keyboard || event.key !== "Enter" || event.isComposing || !note.value) return;
          // The key would otherwise reach the composer, which gets the focus.
          event.preventDefault();
          decide({ approved: false });
        }}
      />
    </section>
  );
}

export function QuestionCard({ question }: { question: Question }): VNode {
  const answer = (text: string): void => {
    send({ kind: "answer", callId: question.callId, text });
    focusComposer();
  };
  return (
    <section class="card question" aria-label="Question">
      <Markdown text={question.question} streaming={false} />
      <div class="actions">
        {question.options?.map((option) => (
          <button key={option} onClick={() => answer(option)}>
            {option}
          </button>
        ))}
      </div>
      <p class="muted">{question.options?.length ? "Or type an answer below." : "Type your answer below."}</p>
    </section>
  );
}

export function ErrorCard({ error, paused, alert }: { error: ErrorRecord; paused?: boolean; alert?: boolean }): VNode {
  const { problem, next } = error;
  return (
    <div class={paused ? "card paused" : "card error"} role={alert ? "alert" : undefined}>
      <p class="notice">
        <Icon name={paused ? "debug-pause" : "error"} />
        <span>{problem}</span>
      </p>
      {next && <p class="muted">{next}</p>}
      {/* The end of the thread has its own Continue button. */}
      <ActionButtons of={[error]} except="continue" />
    </div>
  );
}
