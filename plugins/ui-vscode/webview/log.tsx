import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { ViewState } from "../protocol.ts";
import { send } from "./bridge.ts";
import { ApprovalCard, ErrorCard, QuestionCard } from "./cards.tsx";
import { IconButton } from "./icon.tsx";
import { RowView } from "./rows.tsx";
import { changeDraft, draft, failure, focusComposer, following } from "./store.ts";
import type { Row, Transcript } from "./transcript.ts";
import { Welcome } from "./welcome.tsx";

const NEAR_END_PX = 24;
const GESTURE_MS = 500;

/** What the thread waits for, after its last row. */
function Pending({ state, last }: { state: ViewState; last: Row | undefined }): VNode | null {
  if (state.approval) return <ApprovalCard key={state.approval.callId} request={state.approval} />;
  if (state.question) return <QuestionCard question={state.question} />;
  if (state.running) return <p class="shimmer">Working…</p>;
  if (!state.resumable) return null;
  const resume = (): void => {
    send({ kind: "resume" });
    focusComposer();
  };
  const atLimit = last?.kind === "outcome" && last.outcome.status === "paused";
  return (
    <button class="primary" onClick={resume}>
      {atLimit ? "Continue" : "Resume"}
    </button>
  );
}

export function Log({ transcript, state }: { transcript: Transcript; state: ViewState }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const gesture = useRef({ until: 0, held: false });
  const rows = transcript.rows.value;

  const keepToEnd = (): void => {
    if (following.peek() && scroller.current) scroller.current.scrollTop = scroller.current.scrollHeight;
  };
  useLayoutEffect(keepToEnd, [following.value]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(keepToEnd);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    const { row } = draft.peek();
    if (row !== undefined) list.current?.scrollToIndex(row);
    return () => observer.disconnect();
  }, []);

  // Measuring rows moves the scroll position too, so only the user's own gestures end the following.
  const noteGesture = (): void => void (gesture.current.until = Date.now() + GESTURE_MS);
  const onScroll = (): void => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    if (gesture.current.held || Date.now() < gesture.current.until)
      following.value = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  };
  const rememberPlace = (): void => {
    const row = following.peek() ? undefined : list.current?.findItemIndex(list.current.scrollOffset);
    if (row !== draft.peek().row) changeDraft({ row });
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
        onScroll={onScroll}
        onWheel={noteGesture}
        onTouchMove={noteGesture}
        onKeyDown={({ target }) => target === scroller.current && noteGesture()}
        onPointerDown={({ target }) => (gesture.current.held = target === scroller.current)}
        onPointerUp={() => (gesture.current.held = false)}
      >
        <div>
          {!rows.length && <Welcome />}
          <Virtualizer ref={list} data={rows} scrollRef={scroller} onScrollEnd={rememberPlace}>
            {(row: Row, index: number) => <RowView key={index} row={row} />}
          </Virtualizer>
          <div class="row pending">
            <Pending state={state} last={rows.at(-1)} />
            {failure.value && <ErrorCard error={failure.value} alert />}
          </div>
        </div>
      </div>
      {!following.value && (
        <div class="to-end">
          <IconButton icon="arrow-down" label="Go to the end" onClick={() => (following.value = true)} />
        </div>
      )}
    </div>
  );
}
