import type { VNode } from "preact";
import { Banners } from "./banners.tsx";
import { Composer } from "./composer.tsx";
import { ContextButton, ContextPanel } from "./context-panel.tsx";
import { Header } from "./header.tsx";
import { Log } from "./log.tsx";
import { PendingList } from "./pending-list.tsx";
import { Plan } from "./plan.tsx";
import { Queue } from "./queue.tsx";
import { StatsRow } from "./stats-row.tsx";
import { announcement, blocker, contextShown, state, thread } from "./store.ts";
import { takeTransfer } from "./transfer.ts";
import { Blocked } from "./welcome.tsx";

export function App(): VNode | null {
  if (blocker.value) return <Blocked by={blocker.value} />;
  if (!thread.value || !state.value) return null;
  const { transcript } = thread.value;
  return (
    <main onDragOver={(event) => event.preventDefault()} onDrop={(event) => takeTransfer(event, event.dataTransfer)}>
      <Header />
      <Banners />
      <Plan key={thread.value.id} steps={state.value.plan} />
      <Log key={transcript.key} transcript={transcript} state={state.value} />
      <footer>
        <PendingList key={thread.value.id} />
        <Queue items={state.value.queue} />
        {contextShown.value && <ContextPanel />}
        <Composer state={state.value} />
        <div class="below-composer">
          <StatsRow />
          <ContextButton />
        </div>
      </footer>
      <div class="unseen" role="status">
        {announcement}
      </div>
    </main>
  );
}
