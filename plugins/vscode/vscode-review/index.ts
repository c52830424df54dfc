import { Listeners, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_REVIEW, EDITOR_STARTUP, EDITOR_UI, type ReviewRequest } from "#kernel/contracts/editor";
import type { Marks } from "./marks.ts";
import type { Review } from "./review.ts";

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  const changed = new Listeners();
  let started: Promise<{ review: Review; marks: Marks }> | undefined;
  const parts = (): NonNullable<typeof started> =>
    (started ??= import("./start.ts").then(({ start }) => start(context, changed)));

  // There is nothing to review until a chat is open.
  context.bind(EDITOR_STARTUP, "review", () => {
    const startIfShown = (): void =>
      void (!started && ui.shownSessions().length && parts().catch((error: unknown) => ui.report(error)));
    context.onDispose(ui.onChange(startIfShown));
    startIfShown();
  });
  context.provide(EDITOR_REVIEW, {
    changesAt: async (session, seq) => (await parts()).review.changesAt(session, seq),
    perform: async (session, request) => (await parts()).review.perform(session, request),
    onChange: (listener) => changed.add(listener),
  });
  context.bind(EDITOR_ACTIONS, "review.perform", async (threadId, request) =>
    (await parts()).review.perform(await ui.sessionOf(threadId as string), request as ReviewRequest),
  );
  context.bind(EDITOR_ACTIONS, "review.previous", async () => (await parts()).marks.move(-1));
  context.bind(EDITOR_ACTIONS, "review.next", async () => (await parts()).marks.move(1));
  context.bind(EDITOR_ACTIONS, "review.keepHunk", async () => (await parts()).marks.decideAtCursor("keep"));
  context.bind(EDITOR_ACTIONS, "review.undoHunk", async () => (await parts()).marks.decideAtCursor("undo"));
}
