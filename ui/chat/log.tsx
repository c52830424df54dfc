import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { TurnChanges } from "#kernel/contracts/editor";
import type { ViewState } from "#kernel/contracts/chat";
import { post, query, send } from "./bridge.ts";
import { ApprovalCard, ErrorCard, QuestionCard } from "./cards.tsx";
import { ChangesCard } from "./changes-card.tsx";
import { IconButton } from "../icon.tsx";
import { features } from "./features.ts";
import { RowView } from "./rows.tsx";
import { busy, changeDraft, draft, failure, focusComposer, following } from "./store.ts";
import type { Row, Transcript } from "./transcript.ts";

const NEAR_END_PX = 24;
const GESTURE_MS = 500;
const RESUME_LABELS: Partial<Record<string, string>> = { paused: "Continue", failed: "Try Again" };

/** What the thread waits for, after its last row. */
function Pending({ state, transcript }: { state: ViewState; transcript: Transcript }): VNode | null {
  const { approval } = state;
  if (approval) return <ApprovalCard key={approval.callId + approval.fingerprint} request={approval} />;
  if (state.question) return <QuestionCard question={state.question} />;
  if (state.running) return <p class="shimmer">{transcript.phase.value ?? "Working"}…</p>;
  if (!state.resumable && state.queue.every(({ held }) => held)) return null;
  const resume = (): void => {
    send({ kind: "resume" });
    focusComposer();
  };
  const last = transcript.view.value.rows.findLast(({ kind }) => kind !== "changes" && kind !== "output");
  return (
    <button class="primary" onClick={resume}>
      {(last?.kind === "outcome" && RESUME_LABELS[last.outcome.status]) || "Resume"}
    </button>
  );
}

/** Where the run is, or the way to move it out of this window. */
function Whereabouts({ state, transcript }: { state: ViewState; transcript: Transcript }): VNode | null {
  const { running, elsewhere, handedOver } = state;
  if (elsewhere) return <p class="elsewhere muted">Running in {elsewhere}</p>;
  // An undo keeps the thread busy too, but is not a run that can move.
  if (!running || !transcript.unfinished.value || handedOver || !features.commands) return null;
  const move = ({ detail: clicks }: MouseEvent): void => {
    if (clicks < 2) post({ type: "command", words: ["detach"], quiet: true });
    focusComposer();
  };
  return (
    <p>
      <button class="link" onClick={move}>
        Continue in background
      </button>
    </p>
  );
}

/** The changes of a turn whose process died. */
function ChangesSoFar(): VNode {
  return <ChangesCard seq={Number.MAX_SAFE_INTEGER} changes={useSignal<TurnChanges | undefined>(undefined)} />;
}

/** Fetches the range before the first row when the top comes near. */
function Earlier({ transcript, before }: { transcript: Transcript; before: number }): VNode {
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.at(-1)?.isIntersecting) return;
        observer.disconnect();
        void query("earlier", before).then((range) => range && transcript.prepend(range));
      },
      { root: top.current?.closest(".log"), rootMargin: "600px 0px 0px" },
    );
    if (top.current) observer.observe(top.current);
    return () => observer.disconnect();
  }, [before]);
  return <div ref={top} />;
}

interface LogProps {
  transcript: Transcript;
  state: ViewState;
  /** Shown while the thread has no messages. */
  welcome?: ComponentChildren;
}

export function Log({ transcript, state, welcome }: LogProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const gesture = useRef({ until: 0, held: false });
  const { rows, grewAtStart } = transcript.view.value;
  const earliest = transcript.earliest.value;

  const keepToEnd = (): void => {
    const hasRows = transcript.view.peek().rows.length > 0 || failure.peek();
    if (following.peek() && scroller.current && hasRows) scroller.current.scrollTop = scroller.current.scrollHeight;
  };
  useLayoutEffect(keepToEnd, [following.value]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(keepToEnd);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    const { anchor } = draft.peek();
    if (anchor !== undefined)
      list.current?.scrollToIndex(
        Math.max(
          0,
          rows.findIndex(({ seq }) => seq >= anchor),
        ),
      );
    return () => observer.disconnect();
  }, []);

  // Measuring rows moves the scroll position too, so only the user's own gestures stop the automatic scrolling.
  const noteGesture = (): void => void (gesture.current.until = Date.now() + GESTURE_MS);
  const checkPlace = (): void => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    following.value = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  };
  const rememberPlace = (): void => {
    const first = list.current && transcript.view.peek().rows[list.current.findItemIndex(list.current.scrollOffset)];
    const anchor = following.peek() ? undefined : first?.seq;
    if (anchor !== draft.peek().anchor) changeDraft({ anchor });
  };

  return (
    <div class="log-frame">
      <div
        class="log"
        ref={scroller}
        role="log"
        aria-label="Thread"
        aria-live="off"
        tabIndex={0}
        onScroll={() => (gesture.current.held || Date.now() < gesture.current.until) && checkPlace()}
        onWheel={noteGesture}
        onTouchMove={noteGesture}
        onKeyDown={({ key, target }) => (target === scroller.current || key === "Tab") && noteGesture()}
        onPointerDown={({ target }) => (gesture.current.held = target === scroller.current)}
        onPointerUp={() => (gesture.current.held = false)}
      >
        <div>
          {rows.every(({ kind }) => kind === "output") && welcome}
          {earliest !== undefined && <Earlier transcript={transcript} before={earliest} />}
          <Virtualizer ref={list} data={rows} shift={grewAtStart} scrollRef={scroller} onScrollEnd={rememberPlace}>
            {(row: Row) => <RowView key={row.key} row={row} />}
          </Virtualizer>
          <div class="row pending">
            {transcript.unfinished.value && !busy.value && <ChangesSoFar />}
            <Pending state={state} transcript={transcript} />
            <Whereabouts state={state} transcript={transcript} />
            {failure.value && <ErrorCard error={failure.value} alert />}
          </div>
        </div>
      </div>
      {!following.value && (
        <div class="to-end">
          <IconButton
            icon="arrow-down"
            label="Go to the end"
            onClick={() => ((following.value = true), changeDraft({ anchor: undefined }))}
          />
        </div>
      )}
    </div>
  );
}
