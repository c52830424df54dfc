import type { VNode } from "preact";
import { Composer } from "#ui/chat/composer.tsx";
import { Log } from "#ui/chat/log.tsx";
import { Plan } from "#ui/chat/plan.tsx";
import { Queue } from "#ui/chat/queue.tsx";
import { StatsRow } from "#ui/chat/stats-row.tsx";
import { announcement, blocker, contextShown, state, thread } from "#ui/chat/store.ts";
import { takeTransfer } from "#ui/chat/transfer.ts";
import { Banners } from "./banners.tsx";
import { ContextButton, ContextPanel } from "./context-panel.tsx";
import { AwayLine, Header } from "./header.tsx";
import { PendingList } from "./pending-list.tsx";
import { Blocked, Welcome } from "./welcome.tsx";

export function App(): VNode | null {
  if (blocker.value) return <Blocked by={blocker.value} />;
  if (!thread.value || !state.value) return null;
  const { transcript } = thread.value;
  return (
    <main onDragOver={(event) => event.preventDefault()} onDrop={(event) => takeTransfer(event, event.dataTransfer)}>
      <Header />
      <AwayLine />
      <Banners />
      <Plan key={thread.value.id} steps={state.value.plan} />
      <Log key={transcript.key} transcript={transcript} state={state.value} welcome={<Welcome />} />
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
