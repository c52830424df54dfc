import type { ExtensionContext } from "vscode";
import { inject, injectable, Listeners, type PluginContext } from "#kernel/api";
import {
  AGENT_SAVES,
  type AgentSaves,
  EDITOR_ACTIONS,
  EDITOR_REVIEW,
  EDITOR_STARTUP,
  EDITOR_UI,
  type EditorReview,
  type EditorUi,
  type PendingChanges,
  type ReviewRequest,
  type TurnChanges,
} from "#kernel/contracts/editor";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import type { Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import type { Controls } from "./controls.ts";
import type { StartedReview } from "./start-review.ts";

/** Loads the review's code on first use. */
@injectable()
class LazyReview implements EditorReview {
  private readonly changed = new Listeners();
  private started: Promise<StartedReview> | undefined;

  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(AGENT_SAVES) private readonly agentSaves: AgentSaves,
    @inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext,
  ) {}

  async changesAt(session: Session, seq: number): Promise<TurnChanges | undefined> {
    return (await this.start()).review.changesAt(session, seq);
  }

  async pendingOf(session: Session, withHunks: string[]): Promise<PendingChanges> {
    return (await this.start()).review.pendingOf(session, withHunks);
  }

  async perform(session: Session, request: ReviewRequest): Promise<void> {
    return (await this.start()).review.perform(session, request);
  }

  /** By default in the thread of the chat that was used last. */
  async performIn(threadId: string | undefined, request: ReviewRequest): Promise<void> {
    return this.perform(await (threadId ? this.ui.sessionOf(threadId) : this.ui.session()), request);
  }

  onChange(listener: () => void): Undo {
    return this.changed.add(listener);
  }

  async controls(): Promise<Controls> {
    return (await this.start()).controls;
  }

  /** There is nothing to review until a chat is open. */
  startWithFirstChat(): Undo {
    const startIfShown = (): void => {
      if (!this.started && this.ui.shownSessions().length)
        this.start().catch((error: unknown) => this.ui.report(error));
    };
    startIfShown();
    return this.ui.onChange(startIfShown);
  }

  async dispose(): Promise<void> {
    (await this.started?.catch(() => undefined))?.registrations.dispose();
  }

  private start(): Promise<StartedReview> {
    return (this.started ??= import("./start-review.ts").then(({ startReview }) =>
      startReview(this.ui, this.agentSaves, this.extension.workspaceState, this.changed),
    ));
  }
}

export function activate(context: PluginContext): void {
  const review = context.create(LazyReview);
  context.onDispose(() => review.dispose());
  context.provide(EDITOR_REVIEW, review);
  context.bind(EDITOR_STARTUP, "review", () => context.onDispose(review.startWithFirstChat()));
  context.bind(EDITOR_ACTIONS, "review.perform", (threadId, request) =>
    review.performIn(threadId as string, request as ReviewRequest),
  );
  context.bind(EDITOR_ACTIONS, "review.previous", async () => (await review.controls()).move(-1));
  context.bind(EDITOR_ACTIONS, "review.next", async () => (await review.controls()).move(1));
  context.bind(EDITOR_ACTIONS, "review.showAll", () => review.performIn(undefined, { verb: "diff" }));
  for (const verb of ["keep", "undo"] as const) {
    context.bind(EDITOR_ACTIONS, `review.${verb}Hunk`, async () => (await review.controls()).decideAtCursor(verb));
    context.bind(EDITOR_ACTIONS, `review.${verb}File`, async (file) =>
      (await review.controls()).decideFile(verb, file),
    );
    context.bind(EDITOR_ACTIONS, `review.${verb}All`, () => review.performIn(undefined, { verb }));
  }
}
