import type { VNode } from "preact";
import { Banners } from "./banners.tsx";
import { Composer } from "./composer.tsx";
import { Log } from "./log.tsx";
import { Plan } from "./plan.tsx";
import { Queue } from "./queue.tsx";
import { announcement, blocker, state, thread } from "./store.ts";
import { Blocked } from "./welcome.tsx";

export function App(): VNode | null {
  if (blocker.value) return <Blocked by={blocker.value} />;
  if (!thread.value || !state.value) return null;
  return (
    <main>
      <Banners />
      <Plan steps={state.value.plan} />
      <Log key={thread.value.id} transcript={thread.value.transcript} state={state.value} />
      <Queue items={state.value.queue} />
      <Composer state={state.value} />
      <div class="unseen" role="status">
        {announcement}
      </div>
    </main>
  );
}
