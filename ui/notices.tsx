import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { PageNotice } from "#kernel/contracts/pages";
import { ActionButtons, Button } from "./button.tsx";
import { actsStarted, cancel, failureOf, progress } from "./calls.ts";
import { onMessage } from "./page-host.ts";
import { Banner } from "./states.tsx";

type Notice = PageNotice & { tone: "good" | "busy" | "error" };

const SHOWN_NOTICES = 3;
const READING_MS = { least: 5000, perCharacter: 60 };
const notices = signal<Notice[]>([]);

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((each) => each !== notice);
}

function show(notice: Notice): void {
  notices.value = [...notices.value.filter(({ text }) => text !== notice.text), notice].slice(-SHOWN_NOTICES);
  if (notice.tone !== "error" && !notice.actions.length)
    setTimeout(() => dismiss(notice), READING_MS.least + notice.text.length * READING_MS.perCharacter);
}

// An old error beside a new result would contradict it.
actsStarted.subscribe(() => (notices.value = notices.peek().filter(({ tone }) => tone !== "error")));
onMessage("notice", ({ notice, isNeutral }) => show({ ...notice, tone: isNeutral ? "busy" : "good" }));
addEventListener("unhandledrejection", (event) => {
  const failure = failureOf(event.reason);
  if (failure.code !== "unexpected") event.preventDefault();
  // The user's own Cancel is not a failure.
  if (!failure.code.endsWith(".cancelled")) show({ ...failure, tone: "error" });
});

/** The results and errors of acts, and the progress of those that still run. */
export function Notices(): VNode {
  return (
    <aside class="notices" aria-label="Notifications" aria-live="polite">
      {notices.value.map((notice) => (
        <Banner
          key={notice.text}
          tone={notice.tone}
          actions={
            <>
              <ActionButtons actions={notice.actions} onRun={() => dismiss(notice)} />
              <Button kind="quiet" icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
            </>
          }
        >
          {notice.text}
        </Banner>
      ))}
      {Object.entries(progress.value).map(([id, text]) => (
        <Banner key={id} actions={<Button onClick={() => cancel(Number(id))}>Cancel</Button>}>
          {text}
        </Banner>
      ))}
    </aside>
  );
}
